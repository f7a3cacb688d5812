export const panesCss = `
.grove-view { display: flex; flex-direction: column; width: 100%; height: 100%; min-height: 0; container: grove / inline-size; background: var(--grove-bg); }
.grove-toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 8px; padding: 8px 12px; border-bottom: 1px solid var(--grove-border); }
.grove .grove-toolbar > select { width: auto; max-width: 180px; min-height: 30px; padding-block: 0; border-radius: var(--grove-button-radius); }
.grove-banner { display: grid; gap: 6px; padding: 8px 12px; border-bottom: 1px solid var(--grove-border); }
.grove-panes { display: flex; flex: 1; min-height: 0; }
.grove-search { position: relative; flex: 1 1 100px; max-width: 220px; }
.grove-search > svg { position: absolute; top: 8px; left: 10px; color: var(--grove-muted); pointer-events: none; }
.grove .grove-search input { height: 30px; min-height: 0; padding-left: 30px; border-radius: var(--grove-button-radius); }
.grove-hits { flex: none; width: 240px; padding: 6px; overflow: auto; border-right: 1px solid var(--grove-border); }
.grove .grove-hits > p { padding: 4px 8px; }
.grove .grove-hits .grove-row { flex-direction: column; align-items: stretch; gap: 0; }
.grove .grove-hits [aria-current=true] { background: var(--grove-hover); }
.grove-hits mark { border-radius: 2px; background: color-mix(in srgb, var(--grove-warning) 30%, transparent); color: inherit; }
.grove-card { display: flex; flex-direction: column; gap: 2px; height: 100%; padding: 8px 11px 7px; overflow: hidden; border-radius: inherit; }
.grove-card[data-heads=true] { background: color-mix(in srgb, var(--grove-muted) 9%, transparent); }
[data-tone=accent] > .grove-card[data-heads=true] { background: color-mix(in srgb, var(--grove-accent) 10%, transparent); }
.grove-card-title, .grove-card-meta { display: flex; flex: none; align-items: center; gap: 6px; }
.grove-card-title { font-weight: 500; line-height: 20px; }
.grove-card-title:has(svg) { font-weight: 600; }
.grove-card-title > svg { color: var(--grove-accent); }
.grove-card-text, .grove-snippet, .grove-details h2 { display: -webkit-box; overflow: hidden; overflow-wrap: anywhere; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
.grove-snippet { font-size: 12px; -webkit-line-clamp: 3; }
.grove-card-text { color: var(--grove-muted); font-size: 12px; line-height: 16px; }
.grove-card-text[data-note=true] { color: var(--grove-text); }
.grove-card-text > svg { margin: 0 4px -2px 0; color: var(--grove-warning); }
.grove-card-meta { gap: 3px; height: 18px; margin-top: auto; color: var(--grove-muted); font-size: 11px; }
.grove-unread { flex: none; width: 7px; height: 7px; margin-left: auto; border-radius: 50%; background: var(--grove-accent); }
.grove-spin { animation: grove-spin 1.2s linear infinite; }
.grove-details { display: flex; flex: none; flex-direction: column; gap: 12px; width: 320px; padding: 12px 16px 16px; overflow: auto; border-left: 1px solid var(--grove-border); }
.grove-details > * { flex: none; }
.grove-details-head { display: flex; gap: 8px; margin-right: -6px; overflow-wrap: anywhere; }
.grove .grove-details h2 { font-size: 14px; font-weight: 600; -webkit-line-clamp: 3; }
.grove .grove-details h3 { margin-bottom: 4px; color: var(--grove-muted); font-size: 12px; font-weight: 400; }
.grove .grove-details .grove-button { height: 28px; padding: 0 10px; font-size: 12px; }
.grove .grove-facts { display: grid; gap: 4px; padding: 10px 12px; border-radius: var(--grove-radius); background: color-mix(in srgb, var(--grove-muted) 6%, transparent); font-size: 12px; }
.grove-facts > div { display: flex; justify-content: space-between; gap: 16px; }
.grove-facts dt { flex: none; color: var(--grove-muted); }
.grove-facts dd { overflow-wrap: anywhere; text-align: end; }
.grove-list { display: grid; gap: 4px; overflow-wrap: anywhere; }
.grove-list code { font: 12px var(--grove-mono); }
.grove .grove-note { padding: 6px 10px; border-radius: 8px; background: color-mix(in srgb, var(--grove-warning) 11%, transparent); }
.grove-line { display: flex; align-items: center; }
.grove-line b { margin-right: 3px; color: var(--grove-muted); font-weight: 400; }
.grove-actions > .grove-disclosure { margin: 4px -8px -6px; }
.grove-actions .grove-disclosed { margin: 0; padding: 0; border: 0; }
.grove-items { margin: 0 -8px; }
.grove-chevron { color: var(--grove-muted); transition: transform .12s; }
[aria-expanded=true] > .grove-chevron { transform: rotate(90deg); }
.grove-disclosed { margin: 0 0 4px 14px; padding-left: 4px; border-left: 1px solid var(--grove-border); }
.grove .grove-disclosed > :is(p, pre, .grove-cluster, .grove-prose), .grove .grove-indent > p { margin: 4px 8px; }
.grove-indent { margin-left: 19px; }
.grove-outline { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.grove-outline-head { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; padding: 8px max(6px, 50% - 400px) 4px; }
.grove .grove-outline-head > .grove-row { flex: 1 1 140px; width: auto; }
.grove .grove-outline-turns { position: relative; flex: 1; padding: 0 max(6px, 50% - 400px) 16px; overflow: auto; }
.grove-outline-turns > li > .grove-disclosure > .grove-line { font-weight: 500; }
.grove-outline-turns > [data-match=true] > .grove-disclosure > .grove-line { border-radius: 7px; background: color-mix(in srgb, var(--grove-warning) 11%, transparent); }
.grove-number { flex: none; min-width: 14px; color: var(--grove-muted); font-variant-numeric: tabular-nums; }
.grove-marks { flex: none; margin-left: auto; font-size: 11px; }
.grove .grove-branch-link { color: var(--grove-accent-text); }
.grove-branch-link .grove-unread { margin: 0; }
.grove-target { padding: 8px 12px; border: 1px solid var(--grove-border); border-radius: var(--grove-radius); overflow-wrap: anywhere; }
.grove-target b { font-weight: 600; }
.grove-choices { display: flex; flex-wrap: wrap; gap: 6px 18px; max-height: 120px; overflow: auto; }
.grove-removable { position: relative; }
.grove-removable > button { position: absolute; top: -5px; right: 0; }
.grove-route { display: grid; grid-template-columns: auto 1fr; align-items: baseline; gap: 8px 14px; }
.grove-route .grove-line { gap: 6px; min-width: 0; }
.grove .grove-route select + select { width: 40%; }
.grove-working { display: grid; grid-template-columns: 1fr auto; align-items: center; gap: 14px; }
.grove-table { overflow: auto; }
.grove-table table { width: 100%; border-collapse: collapse; table-layout: fixed; }
.grove-table :is(th, td) { padding: 6px 10px; border-bottom: 1px solid var(--grove-border); overflow-wrap: anywhere; text-align: start; vertical-align: top; }
.grove .grove-table ul { padding-left: 16px; list-style: disc; }
.grove-table thead th { font-weight: 600; }
.grove-table tr > :first-child { width: min(132px, 20vw); padding-left: 0; color: var(--grove-muted); font-weight: 400; }
@container grove (max-width: 700px) {
  .grove-panes { flex-direction: column; }
  .grove-toolbar > .grove-spacer { display: none; }
  .grove-search { flex-basis: 170px; max-width: none; }
  .grove-toolbar { position: relative; }
  .grove-toolbar > .grove-anchor { position: static; }
  .grove-toolbar .grove-popover { top: 100%; right: 8px; }
  .grove-hits { width: auto; max-height: 28%; border-right: 0; border-bottom: 1px solid var(--grove-border); }
  .grove-details { width: auto; max-height: 50%; border-top: 1px solid var(--grove-border); border-left: 0; }
}
`
