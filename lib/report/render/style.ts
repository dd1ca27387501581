/** The look of tables, in the report and in notebooks. Every rule is under `.scr`, so it touches nothing else. */
export const TABLE_STYLE = `
.scr { font: 15px/1.5 system-ui, sans-serif; color: #1f2530; background: #fff; }
.scr h2 { font-size: 1.35rem; margin: 0 0 .3rem; }
.scr h3 { font-size: 1rem; margin: 0 0 .3rem; overflow-wrap: anywhere; }
.scr p { margin: 0 0 .8rem; max-width: 52rem; color: #4d5666; }
.scr .row { display: flex; flex-wrap: wrap; gap: 1rem; align-items: flex-start; margin: 1rem 0; }
.scr .stack { flex: 3 1 36rem; min-width: 0; max-width: 58rem; display: flex; flex-direction: column; gap: 1rem; }
.scr .stack.aside { flex: 2 1 22rem; }
.scr .block { border: 1px solid #dde1e8; border-top: 3px solid #0072b2; border-radius: 6px; padding: .9rem 1rem; overflow-x: auto; }
.scr .block.published { border-top-color: #b97d00; background: #fffcf5; }
.scr .block p { font-size: .85rem; }
.scr .origin { font-size: .7rem; letter-spacing: .06em; text-transform: uppercase; color: #fff; background: #0072b2;
  border-radius: 3px; padding: .15rem .4rem; margin-right: .4rem; vertical-align: .1rem; }
.scr .published .origin { background: #946400; }
.scr table { border-collapse: collapse; width: 100%; font-size: .92rem; font-variant-numeric: tabular-nums; }
.scr th, .scr td { padding: .3rem .5rem; text-align: right; vertical-align: baseline; border-bottom: 1px solid #e9ebef; }
.scr td { white-space: nowrap; }
.scr tr > :first-child { text-align: left; padding-left: 0; }
.scr tr > :last-child { padding-right: 0; }
.scr thead th { border-bottom: 1.5px solid #8b94a3; font-weight: 600; }
.scr tbody th { font-weight: 400; }
.scr tbody tr:last-child > * { border-bottom: 0; }
.scr small { display: block; font-size: .75rem; font-weight: 400; color: #667085; white-space: normal; }
.scr .comparisons { margin-top: 1.2rem; font-size: .84rem; line-height: 1.35; }
.scr .comparisons small { white-space: nowrap; }
@media (max-width: 40rem) {
  .scr .block { padding: .7rem .5rem; }
  .scr table { font-size: .8rem; }
  .scr th, .scr td { padding: .25rem; }
  .scr td, .scr .comparisons small { white-space: normal; }
  .scr tbody th, .scr .list td, .scr .list th { overflow-wrap: anywhere; }
}
.scr .quiet { color: #6f7888; }
.scr .strong { font-weight: 650; color: #005a8d; }
`;

export const PAGE_STYLE = `
body { margin: 0; }
header, main, nav { padding: 0 max(1.2rem, calc(50% - 41rem)); }
header { padding-top: 2rem; padding-bottom: .8rem; }
h1 { font-size: 1.9rem; margin: 0 0 .6rem; }
nav { position: sticky; top: 0; z-index: 1002; display: flex; gap: 1.3rem; overflow-x: auto; white-space: nowrap;
  background: #f5f7fa; border-block: 1px solid #dde1e8; font-size: .88rem; }
nav a { padding: .55rem 0; color: #005a8d; text-decoration: none; }
nav a:hover { text-decoration: underline; }
section { padding-top: 2.4rem; scroll-margin-top: 1rem; }
main { padding-bottom: 3rem; }
figure { flex: 1 1 30rem; min-width: 0; margin: 0; border: 1px solid #dde1e8; border-radius: 6px; overflow-x: auto; }
figure { max-width: 58rem; }
.plot > svg { display: block; max-width: 34rem; }
@media print { nav { display: none; } .block, figure { break-inside: avoid; } }
`;
