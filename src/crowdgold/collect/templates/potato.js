// Potato shows the page's data as text and has one required text field. Both are hidden, the page is
// drawn in their place, and the field is filled when the worker moves on.
function mount() {
  const source = document.getElementById('text-content');
  const field = document.querySelector('[schema="crowdgold"]');
  if (!source || !field) return;
  const bytes = Uint8Array.from(atob(source.textContent.trim()), (letter) => letter.charCodeAt(0));
  const root = element('div', { id: 'cg-root' });
  const hidden = '#instance-text, .instance-text-heading, #annotation-forms, #prev-btn, .nav-control-btn, #go_to { display: none !important; }';
  document.head.append(element('style', {}, [hidden]));
  document.getElementById('instance-text').before(root);
  const worker = document.getElementById('username-display');
  const answers = drawPage(root, JSON.parse(new TextDecoder().decode(bytes)), worker && worker.textContent);
  // Potato would take the arrow keys to mean the next or the previous page.
  ['keydown', 'keyup'].forEach((type) => root.addEventListener(type, (event) => event.stopPropagation()));
  const moveOn = window.navigateToNext;
  window.navigateToNext = function (...given) {
    const sent = answers();
    if (!sent) return undefined;
    field.value = sent;
    ['input', 'change'].forEach((type) => field.dispatchEvent(new Event(type, { bubbles: true })));
    return moveOn(...given);
  };
}
document.addEventListener('DOMContentLoaded', mount);
