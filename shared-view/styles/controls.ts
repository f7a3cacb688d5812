// Controls are written as `.grove .grove-x`, to outweigh a host's own rules for buttons and inputs.
export const controlsCss = `
:where(.grove) {
  --grove-bg: #fff; --grove-canvas: #f9fafb; --grove-card: #fff; --grove-hover: #2631480f; --grove-border: #0000001a; --grove-edge: #b9bec6;
  --grove-text: #0f1115; --grove-muted: #61666b; --grove-accent: #4176e6; --grove-primary: #0f1115; --grove-on-primary: #fff;
  --grove-success: #22a355; --grove-warning: #e08a00; --grove-danger: #d91313;
  --grove-font: system-ui, sans-serif; --grove-mono: ui-monospace, monospace; --grove-radius: 10px; --grove-button-radius: 16px;
}
.grove {
  --grove-accent-text: color-mix(in srgb, var(--grove-accent) 72%, var(--grove-text));
  --grove-danger-text: color-mix(in srgb, var(--grove-danger) 76%, var(--grove-text));
  --grove-shadow: 0 8px 28px #0000001f, 0 1px 3px #00000014;
  color: var(--grove-text); font: 13px/1.5 var(--grove-font); text-align: start;
}
.grove, .grove * { box-sizing: border-box; }
.grove :where(h2, h3, p, ul, dl, dd, pre) { margin: 0; padding: 0; }
.grove :where(ul) { list-style: none; }
.grove :where(svg) { flex: none; }
.grove :focus-visible { outline: 2px solid var(--grove-accent); outline-offset: 1px; }
.grove .grove-button, .grove .grove-icon-button, .grove .grove-segments button, .grove .grove-row {
  display: inline-flex; align-items: center; justify-content: center; gap: 6px; margin: 0; border: 0; background: none; box-shadow: none;
  color: inherit; font: inherit; cursor: pointer;
}
.grove .grove-button { flex: none; height: 30px; padding: 0 12px; border: 1px solid var(--grove-border); border-radius: var(--grove-button-radius); white-space: nowrap; }
.grove .grove-icon-button { flex: none; width: 28px; height: 28px; padding: 0; border-radius: var(--grove-button-radius); color: var(--grove-muted); }
.grove :is(.grove-button, .grove-icon-button, .grove-row):hover:enabled { background: var(--grove-hover); }
.grove .grove-icon-button[aria-pressed=true] { background: var(--grove-hover); color: var(--grove-accent); }
.grove .grove-button[data-look=quiet] { border-color: transparent; color: var(--grove-muted); }
.grove .grove-button[data-look=danger] { border-color: var(--grove-danger); color: var(--grove-danger-text); }
.grove .grove-button[data-look=primary] { border-color: transparent; background: var(--grove-primary); color: var(--grove-on-primary); font-weight: 500; }
.grove .grove-button[data-look=primary]:hover:enabled { background: color-mix(in srgb, var(--grove-primary) 86%, var(--grove-bg)); }
.grove button:disabled { opacity: .45; cursor: default; }
.grove .grove-row { display: flex; justify-content: flex-start; width: 100%; min-width: 0; height: auto; min-height: 28px; padding: 4px 8px; border-radius: 7px; text-align: start; white-space: normal; }
.grove-segments { display: inline-flex; flex: none; padding: 2px; border-radius: var(--grove-button-radius); background: var(--grove-hover); }
.grove .grove-segments button { flex: auto; height: 26px; padding: 0 12px; border-radius: var(--grove-button-radius); color: var(--grove-muted); white-space: nowrap; }
.grove .grove-segments [aria-pressed=true] { background: var(--grove-card); box-shadow: 0 0 0 1px var(--grove-border); color: var(--grove-text); font-weight: 500; }
.grove .grove-input {
  width: 100%; min-width: 0; min-height: 32px; padding: 5px 10px; border: 1px solid var(--grove-border); border-radius: var(--grove-radius);
  background-color: var(--grove-card); box-shadow: none; color: inherit; font: inherit; text-overflow: ellipsis;
}
.grove .grove-input:focus-visible { border-color: var(--grove-accent); outline: 1px solid var(--grove-accent); outline-offset: -1px; }
.grove .grove-input::placeholder { color: color-mix(in srgb, var(--grove-muted) 85%, transparent); }
.grove select.grove-input {
  padding-right: 26px; appearance: none; background-position: right 15px center, right 11px center; background-repeat: no-repeat; background-size: 4px 4px;
  background-image: linear-gradient(45deg, transparent 50%, var(--grove-muted) 50%), linear-gradient(135deg, var(--grove-muted) 50%, transparent 50%);
}
.grove textarea.grove-input { display: block; padding: 8px 10px; resize: vertical; }
.grove-label { display: block; margin-bottom: 5px; font-weight: 500; }
.grove .grove-hint { display: block; color: var(--grove-muted); font-size: 12px; overflow-wrap: anywhere; }
.grove-field > .grove-hint { margin-top: 4px; }
.grove-check { display: flex; gap: 8px; cursor: pointer; overflow-wrap: anywhere; }
.grove .grove-check input { flex: none; margin: 3px 0 0; accent-color: var(--grove-accent); }
.grove-stack { display: flex; flex-direction: column; gap: 8px; min-width: 0; }
.grove-cluster { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
.grove-spacer { flex: 1; }
.grove-muted { color: var(--grove-muted); }
.grove-clip { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.grove-text { overflow-wrap: anywhere; white-space: pre-wrap; user-select: text; }
.grove-prose { display: grid; grid-template-columns: minmax(0, 1fr); overflow-wrap: anywhere; white-space: pre-wrap; user-select: text; }
.grove-prose p { display: flex; gap: 6px; min-height: 8px; }
.grove-prose p > span:not(:last-child) { flex: none; color: var(--grove-muted); }
.grove-prose code { padding: 1px 4px; border-radius: 4px; background: var(--grove-hover); font: 12px var(--grove-mono); }
.grove-prose blockquote { margin: 0; padding-left: 10px; border-left: 2px solid var(--grove-border); color: var(--grove-muted); }
.grove-prose hr { width: 100%; margin: 0; border: 0; border-top: 1px solid var(--grove-border); }
.grove-prose table { justify-self: start; border-collapse: collapse; }
.grove-prose :is(th, td) { padding: 3px 8px; border: 1px solid var(--grove-border); text-align: start; }
.grove .grove-code { max-height: 260px; padding: 8px 10px; overflow: auto; border-radius: 8px; background: var(--grove-hover); font: 12px/1.5 var(--grove-mono); overflow-wrap: anywhere; white-space: pre-wrap; user-select: text; }
.grove-badge { --tint: var(--grove-muted); display: inline-flex; flex: none; align-items: center; gap: 3px; padding: 0 6px; border-radius: 9px; background: color-mix(in srgb, var(--tint) 13%, transparent); color: color-mix(in srgb, var(--tint) 50%, var(--grove-text)); font-size: 11px; font-weight: 500; line-height: 18px; white-space: nowrap; }
.grove-badge[data-kind=accent] { --tint: var(--grove-accent); }
.grove-badge[data-kind=success] { --tint: var(--grove-success); }
.grove-badge[data-kind=warning] { --tint: var(--grove-warning); }
.grove-badge[data-kind=danger] { --tint: var(--grove-danger); }
.grove-notice { --tint: var(--grove-accent); display: flex; flex-wrap: wrap; align-items: center; gap: 6px 8px; padding: 8px 12px; border-radius: var(--grove-radius); background: color-mix(in srgb, var(--tint) 9%, transparent); }
.grove-notice > svg { align-self: flex-start; margin-top: 2px; color: var(--tint); }
.grove-notice:has(button) > svg { align-self: center; margin: 0; }
.grove-notice[data-kind=warning] { --tint: var(--grove-warning); }
.grove-notice[data-kind=error] { --tint: var(--grove-danger); }
.grove-notice-text { flex: 1 1 160px; min-width: 0; overflow-wrap: anywhere; }
.grove-progress { display: grid; gap: 6px; color: var(--grove-muted); }
.grove-progress > div { height: 4px; overflow: hidden; border-radius: 2px; background: var(--grove-border); }
.grove-progress > div > div { width: 30%; height: 100%; border-radius: 2px; background: var(--grove-accent); transition: width .3s; }
.grove-progress > :not([aria-valuenow]) > div { animation: grove-slide 1.3s ease-in-out infinite; }
.grove-empty { display: grid; flex: 1; place-content: center; gap: 12px; padding: 32px; color: var(--grove-muted); text-align: center; }
.grove-dialog { width: min(540px, 100vw - 24px); max-width: none; max-height: none; margin: auto; padding: 0; border: 1px solid var(--grove-border); border-radius: calc(var(--grove-radius) * 2); background: var(--grove-card); box-shadow: var(--grove-shadow); }
.grove-dialog[data-wide=true] { width: min(920px, 100vw - 24px); }
.grove-dialog::backdrop { background: #0006; }
.grove-form { display: flex; flex-direction: column; gap: 12px; }
.grove-dialog > .grove-form { max-height: calc(100vh - 48px); padding: 18px 22px 20px; }
.grove-form-head { display: flex; align-items: center; justify-content: space-between; gap: 8px; }
.grove .grove-form-head h2 { font-size: 16px; font-weight: 600; }
.grove-form-body { display: flex; flex-direction: column; gap: 14px; margin: -3px; padding: 3px; overflow: auto; }
.grove-form-body > * { flex: none; }
.grove-form-foot { display: flex; flex-wrap: wrap; align-items: center; justify-content: flex-end; gap: 8px; padding-top: 6px; }
.grove .grove-form-foot .grove-button { height: 34px; padding: 0 16px; }
.grove-popover { position: absolute; z-index: 20; top: calc(100% + 6px); right: 0; padding: 6px; border: 1px solid var(--grove-border); border-radius: calc(var(--grove-radius) + 4px); background: var(--grove-card); box-shadow: var(--grove-shadow); }
.grove-anchor { position: relative; }
@keyframes grove-slide { from { transform: translateX(-100%); } to { transform: translateX(340%); } }
@keyframes grove-spin { to { transform: rotate(1turn); } }
@media (prefers-reduced-motion: reduce) { .grove * { animation: none !important; transition: none !important; } }
`
