// A card does not contain its layout here, so that the edges it draws can lie under every card.
export const researchCss = `
.grove-research { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.grove-research [data-tint], .grove-research [data-kind]:is(g, b) { --hue: var(--grove-muted); }
.grove-research :is([data-tint=goal], [data-tint=topic], [data-kind=depends]:is(g, b), [data-kind=refines]:is(g, b), [data-kind=replaces]:is(g, b)) { --hue: color-mix(in srgb, var(--grove-accent) 35%, #9a4fd8); }
.grove-research [data-tint=question] { --hue: var(--grove-warning); }
.grove-research [data-tint=hypothesis] { --hue: var(--grove-accent); }
.grove-research [data-tint=evidence] { --hue: color-mix(in srgb, var(--grove-accent) 45%, var(--grove-success)); }
.grove-research :is([data-tint=conclusion], [data-tint=decision], [data-kind=supports]:is(g, b)) { --hue: var(--grove-success); }
.grove-research :is([data-tint=dead_end], [data-kind=contradicts]:is(g, b)) { --hue: var(--grove-danger); }
.grove-research :is(.grove-research-kicker b, b[data-kind], text) { color: color-mix(in srgb, var(--hue) 62%, var(--grove-text)); font-weight: 600; }
.grove-research .grove-node { contain: size style; }
.grove .grove-research .grove-button[aria-pressed=true] { border-color: var(--grove-accent); background: color-mix(in srgb, var(--grove-accent) 10%, transparent); }
.grove-research-card { display: flex; flex-direction: column; gap: 3px; height: 100%; padding: 7px 10px 6px; overflow: hidden; border-radius: inherit; }
[data-tone=plain] > .grove-research-card:is([data-tint=goal], [data-tint=topic], [data-tint=dead_end], [data-tint=conclusion]) { background: color-mix(in srgb, var(--hue) 7%, transparent); }
.grove-research-card[data-live=false] .grove-research-words > :first-child { text-decoration: line-through; }
.grove-research-kicker { display: flex; flex: none; align-items: center; gap: 5px; height: 18px; font-size: 11px; white-space: nowrap; }
.grove-research-kicker > svg { color: var(--hue); }
.grove-research-id { margin-left: auto; color: var(--grove-muted); font-variant-numeric: tabular-nums; }
.grove-research-words { display: -webkit-box; flex: none; overflow: hidden; font-size: 12px; line-height: 17px; overflow-wrap: anywhere; -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
.grove-research-words > :first-child { font-size: 13px; font-weight: 500; }
.grove-research-links { position: absolute; z-index: -1; top: -1px; left: -1px; width: 1px; height: 1px; overflow: visible; pointer-events: none; }
.grove-research-links path { fill: none; stroke: var(--hue); stroke-width: 1.4; stroke-linecap: round; stroke-linejoin: round; }
.grove-research-links text { fill: currentColor; stroke: var(--grove-canvas); stroke-width: 4; font-size: 11px; paint-order: stroke; }
.grove-research-head { display: flex; align-items: center; gap: 6px; margin: 0 -6px -6px 0; }
.grove-research-head > :first-child { flex: 1; }
.grove .grove-research .grove-details h2 { display: block; user-select: text; }
.grove-research .grove-details .grove-line { margin: 0 -6px 0 -8px; overflow-wrap: anywhere; }
.grove-research-turn { flex: none; color: var(--grove-muted); font-size: 12px; }
.grove-research-history > li { display: flex; align-items: center; gap: 6px; margin-right: -6px; padding: 3px 0; }
.grove-research-history .grove-spacer { min-width: 0; }
.grove-research-history > [data-undone=true] .grove-clip { color: var(--grove-muted); text-decoration: line-through; }
.grove-research-filters { display: grid; gap: 12px; width: min(330px, 80cqw); padding: 8px; }
.grove-research-checks { display: grid; grid-template-columns: repeat(auto-fill, minmax(94px, 1fr)); gap: 4px 8px; }
.grove-research-pair { display: grid; grid-auto-columns: 1fr; grid-auto-flow: column; gap: 12px; }
.grove-research-picker { display: grid; align-content: start; gap: 6px; height: 190px; margin-top: -6px; padding: 8px 10px; overflow: auto; border: 1px solid var(--grove-border); border-radius: var(--grove-radius); }
`
