const batch = JSON.parse(document.getElementById('cg-pages').textContent);
const picker = document.getElementById('picker');
const outcome = document.getElementById('outcome');
let answers;
function show() {
  outcome.textContent = '';
  answers = drawPage(document.getElementById('cg-root'), batch.pages[picker.selectedIndex], '');
}
picker.append(...batch.pages.map((page, at) => element('option', {}, [at + 1 + ' of ' + batch.of])));
picker.addEventListener('change', show);
document.getElementById('submit').addEventListener('click', () => {
  const sent = answers();
  outcome.textContent = sent ? 'Complete. A live page would now send: ' + sent : '';
});
show();
