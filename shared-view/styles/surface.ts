export const surfaceCss = `
.grove-surface { position: relative; flex: 1; min-width: 0; min-height: 0; background: var(--grove-canvas); }
.grove-frame { position: absolute; inset: 0; overflow: clip; contain: strict; cursor: grab; touch-action: none; user-select: none; }
.grove-frame:active { cursor: grabbing; }
.grove .grove-frame:focus-visible { outline: none; }
.grove .grove-frame:focus-visible:not([aria-activedescendant])::after { content: ''; position: absolute; inset: 0; border: 2px solid var(--grove-accent); pointer-events: none; }
.grove-world { position: absolute; top: 0; left: 0; transform-origin: 0 0; }
.grove-edges { position: absolute; width: 1px; height: 1px; overflow: visible; pointer-events: none; }
.grove-edge { fill: none; stroke: var(--grove-edge); stroke-linecap: round; }
.grove-edge[data-tone=accent] { stroke: var(--grove-accent); }
.grove-edge[data-tone=faded] { stroke: var(--grove-border); }
.grove-edge[data-tone=link] { stroke: var(--grove-success); stroke-dasharray: 7 4; }
.grove-edges[data-far=false] .grove-boxes { opacity: .15; }
.grove-boxes { fill: var(--grove-edge); }
.grove-boxes[data-tone=accent] { fill: var(--grove-accent); }
.grove-boxes[data-tone=match] { fill: var(--grove-warning); }
.grove-boxes[data-tone=faded] { fill: var(--grove-border); }
.grove-node { position: absolute; contain: layout size style; border: 1px solid color-mix(in srgb, var(--grove-edge) 65%, transparent); border-radius: var(--grove-radius); background: var(--grove-card); cursor: pointer; }
.grove-node:hover { border-color: var(--grove-edge); }
.grove-node[data-tone=accent] { border-color: color-mix(in srgb, var(--grove-accent) 65%, transparent); }
.grove-node[data-tone=match] { border-color: var(--grove-warning); background: color-mix(in srgb, var(--grove-warning) 11%, var(--grove-card)); }
.grove-node[data-tone=faded] { border-style: dashed; background: var(--grove-canvas); color: var(--grove-muted); }
.grove-node[aria-selected=true] { outline: 2px solid var(--grove-accent); outline-offset: -1px; }
.grove-frame:focus-visible .grove-node[data-active=true] { z-index: 1; box-shadow: 0 0 0 5px color-mix(in srgb, var(--grove-accent) 40%, transparent); }
.grove-fold { position: absolute; min-width: 20px; padding: 0 5px; border: 1px solid var(--grove-edge); border-radius: 10px; background: var(--grove-card); color: var(--grove-muted); font-size: 11px; line-height: 18px; text-align: center; visibility: hidden; }
[data-direction=right] .grove-fold { top: 50%; left: 100%; transform: translate(-7px, -50%); }
[data-direction=down] .grove-fold { top: 100%; left: 50%; transform: translate(-50%, -7px); }
.grove-node:is(:hover, [aria-selected=true], [aria-expanded=false]) > .grove-fold { visibility: visible; }
.grove-zoom { position: absolute; bottom: 12px; left: 12px; display: flex; padding: 2px; border: 1px solid var(--grove-border); border-radius: var(--grove-button-radius); background: var(--grove-card); }
`
