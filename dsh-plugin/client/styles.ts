export const pageCss = `
.grove {
  --grove-bg: var(--dsw-alias-bg-base); --grove-canvas: var(--dsw-specific-sidebar-fill, var(--dsw-alias-bg-base)); --grove-card: var(--dsw-alias-bg-layer-1);
  --grove-hover: var(--dsw-alias-interactive-bg-hover); --grove-border: var(--dsw-alias-border-l2);
  --grove-edge: color-mix(in srgb, var(--dsw-alias-label-tertiary) 55%, var(--dsw-alias-bg-base));
  --grove-text: var(--dsw-alias-label-primary); --grove-muted: var(--dsw-alias-label-secondary); --grove-accent: var(--dsw-alias-state-business-primary);
  --grove-primary: var(--dsw-alias-label-primary); --grove-on-primary: var(--dsw-alias-bg-base);
  --grove-success: var(--dsw-alias-state-success-primary); --grove-warning: var(--dsw-alias-state-warn-primary); --grove-danger: var(--dsw-alias-state-error-primary);
  --grove-font: var(--dsw-font-family, system-ui, sans-serif); --grove-mono: var(--ds-font-family-code, monospace);
}
body[data-ds-dark-theme] .grove { --grove-muted: var(--dsw-alias-label-tertiary); }
body[data-ds-dark-theme] .grove-segments [aria-pressed=true] { background: var(--dsw-alias-interactive-bg-active); box-shadow: none; }
.grove.grove-dialog::backdrop { background: var(--dsw-alias-bg-mask-1, #0006); backdrop-filter: var(--dsw-mask-blur); }
.grove-tab { display: flex; flex-direction: column; height: 100%; min-height: 0; padding-bottom: calc(var(--dsh-composer-height, 126px) + 12px); }
.grove-tab > .grove-view { flex: 1; height: auto; border-bottom: 1px solid var(--grove-border); }
.grove-tab > .grove-banner { flex: none; max-height: 45%; padding-bottom: 0; overflow: auto; border: 0; }
.grove-tab > .grove-banner:empty { display: none; }
.grove-offer { display: grid; grid-template-columns: auto 1fr auto; gap: 10px; padding: 12px 8px 12px 14px; border-radius: 14px; background: color-mix(in srgb, var(--grove-accent) 8%, transparent); overflow-wrap: anywhere; }
.grove-offer > svg { margin-top: 1px; color: var(--grove-accent); }
.grove-offer > button { margin-top: -4px; }
.grove-offer b { margin-bottom: -4px; font-size: 14px; font-weight: 500; }
.grove .grove-offer .grove-input { flex: 0 1 280px; width: auto; min-height: 30px; padding-block: 0; border-radius: 16px; }
.grove-exports { display: grid; gap: 6px; width: min(300px, 100cqw - 40px); max-height: calc(100vh - 290px); overflow: auto; }
.grove-exports[aria-busy=true] button { cursor: progress; }
.grove-exports > div > .grove-segments { display: flex; margin-bottom: 4px; }
.grove-exports > div:has(.grove-row) { padding-top: 6px; border-top: 1px solid var(--grove-border); }
.grove .grove-exports .grove-row { gap: 9px; min-height: 30px; outline-offset: -2px; text-decoration: none; }
.grove-exports .grove-row > svg { color: var(--grove-muted); }
.grove-exports a:hover { background: var(--grove-hover); }
.grove-settings { display: flex; flex-direction: column; gap: 14px; }
.grove.grove-settings h2 { margin-bottom: 6px; font-size: 16px; font-weight: 500; }
.grove .grove-settings h3 { padding-top: 14px; border-top: 1px solid var(--grove-border); font-size: 14px; font-weight: 500; }
.grove-pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 14px; }
.grove-settings-foot { position: sticky; bottom: 0; display: flex; flex-wrap: wrap; align-items: center; justify-content: flex-end; gap: 10px; padding-top: 10px; background: var(--dsw-alias-bg-layer-2); box-shadow: 0 24px var(--dsw-alias-bg-layer-2); }
.grove-settings-foot > .grove-notice { width: 100%; }
.grove-toasts { position: fixed; z-index: 2000; top: 16px; left: 50%; width: max-content; max-width: min(520px, 90vw); transform: translateX(-50%); pointer-events: none; }
.grove-toasts > p { padding: 9px 16px; border-radius: 14px; background: var(--dsw-alias-toast-bg, #333); box-shadow: var(--grove-shadow); color: #fff; overflow-wrap: anywhere; }
.grove-turn-button { display: inline-flex; align-items: center; justify-content: center; width: 28px; height: 28px; padding: 0; border: 0; border-radius: 50%; background: none; color: var(--dsw-alias-label-tertiary); cursor: pointer; }
.grove-menu-item { display: flex; align-items: center; gap: 8px; width: 100%; max-width: 280px; padding: 8px 10px; border: 0; border-radius: 10px; background: none; color: var(--dsw-alias-label-primary); font: inherit; font-size: 14px; cursor: pointer; }
.grove-turn-button:hover, .grove-menu-item:is(:hover, :focus-visible) { background: var(--dsw-alias-interactive-bg-hover); }
.grove-menu-item svg, .grove-hover-forks svg { flex: none; opacity: .7; }
.grove-hover-forks { font-size: 12px; line-height: 20px; }
.grove-hover-forks > div { display: flex; align-items: center; gap: 6px; }
`
