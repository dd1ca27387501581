/** The look of report.html. */
export const STYLE = `
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #1f2530; background: #fff; }
header, main, nav { padding-inline: max(1rem, calc(50% - 35rem)); }
header { padding-block: 2rem .6rem; }
main { padding-bottom: 3rem; }
section { padding-top: 2.4rem; scroll-margin-top: 1rem; }
h1 { font-size: 1.8rem; line-height: 1.2; margin: 0 0 .6rem; }
h2 { font-size: 1.3rem; line-height: 1.3; margin: 0 0 .3rem; }
h3 { font-size: .95rem; margin: 0 0 .3rem; }
p, ul { margin: 0 0 .8rem; padding: 0; max-width: 54rem; color: #4d5666; }
p, li, h3, figcaption { overflow-wrap: anywhere; }
li { list-style: none; margin: .5rem 0; padding-left: .7rem; border-left: 3px solid #cfe2ef; }
small { display: block; font-size: .75rem; font-weight: 400; color: #5f6979; }
nav { position: sticky; top: 0; z-index: 1002; display: flex; flex-wrap: wrap; column-gap: 1.3rem; padding-block: .3rem;
  background: #f5f7fa; border-block: 1px solid #dde1e8; font-size: .88rem; }
nav a { padding: .2rem 0; color: #005a8d; text-decoration: none; }
summary { padding: .6rem 0; font-weight: 600; cursor: pointer; }
details { border-top: 1px solid #dde1e8; }
.row { display: flex; flex-wrap: wrap; gap: 1.6rem 2.5rem; align-items: flex-start; }
.block, .scroll { min-width: 0; max-width: 100%; overflow-x: auto; }
details .block { flex: 0 1 58rem; margin-bottom: 1rem; }
details table { width: 100%; }
table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; border-block: 1.5px solid #4d5666; }
th, td { padding: .3rem .8rem; text-align: left; vertical-align: baseline; font-weight: 400; }
tr > :first-child { padding-left: 0; }
tbody tr { border-top: 1px solid #e9ebef; }
thead { border-bottom: 1px solid #4d5666; }
thead th { font-weight: 600; }
.groups th { padding-bottom: 0; }
.groups span { display: block; border-bottom: 1px solid #8b94a3; }
.groups td span { border: 0; }
.part th { padding-top: .7rem; font-style: italic; color: #4d5666; }
.paper td small { display: inline; }
.comparisons td:nth-child(3), .comparisons td small { white-space: nowrap; }
.long { overflow-wrap: anywhere; min-width: 3.5rem; }
.comparisons { margin-top: 1rem; font-size: .84rem; line-height: 1.35; }
col.quoted { background: #fdf6e7; }
.quiet { color: #6f7888; font-size: .85em; }
.strong span { font-weight: 700; color: #005a8d; }
.plots { columns: 21rem; column-gap: 1rem; margin-top: 1rem; }
figure { margin: 0 0 1rem; break-inside: avoid; border: 1px solid #dde1e8; border-radius: 6px; overflow: hidden; }
figcaption, .plot > p { padding: .6rem .7rem 0; }
@media (max-width: 50rem) {
  header, main, nav { padding-inline: .6rem; }
  nav { position: static; }
  table, .comparisons { font-size: .78rem; line-height: 1.3; }
  details table { font-size: .72rem; }
  small { font-size: .66rem; }
  th, td { padding: .25rem .2rem; }
  .block, table { width: 100%; }
  .paper td small { display: block; }
  .paper thead small { display: none; }
  .paper thead .quoted span { writing-mode: vertical-rl; rotate: 180deg; }
  .paper thead th { vertical-align: bottom; }
  .groups th { font-size: .64rem; font-weight: 400; }
}
@media print { nav { display: none; } .block { break-inside: avoid; } }
`;
