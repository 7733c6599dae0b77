// A passage with its target in bold, and word selection by mouse, touch and keyboard.
// All text goes in through text nodes, and all offsets count code points.

function element(tag, attributes, children) {
  const node = document.createElement(tag);
  Object.entries(attributes || {}).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...(children || []));
  return node;
}

function emphasised(letters, target, start, end) {
  const [from, to] = (target || [0, 0]).map((at) => Math.min(Math.max(at, start), end));
  const piece = (first, last) => letters.slice(first, last).join('');
  return from < to ? [piece(start, from), element('b', {}, [piece(from, to)]), piece(to, end)] : [piece(start, end)];
}

function plainPassage(question) {
  const letters = Array.from(question.text);
  return element('p', { class: 'cg-text', dir: 'auto' }, emphasised(letters, question.target, 0, letters.length));
}

function wordRanges(letters) {
  const unspaced = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}\p{scx=Myanmar}]/u;
  const words = [];
  letters.forEach((letter, at) => {
    const last = words[words.length - 1];
    const adjoins = last && last[1] === at;
    if (/\p{M}/u.test(letter)) {
      if (adjoins) last[1] += 1;
    } else if (/[\p{L}\p{N}]/u.test(letter)) {
      if (adjoins && !unspaced.test(letter) && !unspaced.test(letters[last[0]])) last[1] += 1;
      else words.push([at, at + 1]);
    }
  });
  return words;
}

function selectablePassage(question) {
  const letters = Array.from(question.text);
  const words = wordRanges(letters);
  const node = element('p', { class: 'cg-text', dir: 'auto', tabindex: 0, role: 'group', 'aria-label': 'The text. Arrow keys move between words, and Enter selects.' });
  const spoken = element('span', { 'aria-live': 'polite', style: 'position:absolute;clip-path:inset(50%)' });
  let position = 0;
  const spans = words.map(([start, end]) => {
    const span = element('span', { class: 'cg-word' }, emphasised(letters, question.target, start, end));
    node.append(...emphasised(letters, question.target, position, start), span);
    position = end;
    return span;
  });
  node.append(...emphasised(letters, question.target, position, letters.length));

  let selection = null;
  let anchor = null;
  let cursor = 0;
  function select(from, to) {
    selection = from === null ? null : [Math.min(from, to), Math.max(from, to)];
    spans.forEach((span, at) => {
      span.classList.toggle('cg-selected', Boolean(selection) && at >= selection[0] && at <= selection[1]);
      span.classList.toggle('cg-cursor', at === cursor);
    });
  }
  function press(at) {
    cursor = at;
    select(anchor === null ? at : anchor, at);
    anchor = anchor === null ? at : null;
  }
  node.addEventListener('click', (event) => {
    const at = spans.indexOf(event.target.closest('.cg-word'));
    if (at >= 0 && window.getSelection().isCollapsed) press(at);
  });
  document.addEventListener('selectionchange', () => {
    const dragged = window.getSelection();
    if (dragged.isCollapsed || !dragged.rangeCount) return;
    const range = dragged.getRangeAt(0);
    if (!node.contains(range.commonAncestorContainer)) return;
    const before = document.createRange();
    before.setStart(node, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const start = Array.from(before.toString()).length;
    const end = start + Array.from(range.toString()).length;
    const touched = words.flatMap(([first, last], at) => (first < end && last > start ? [at] : []));
    anchor = null;
    if (touched.length) select(touched[0], touched[touched.length - 1]);
  });
  node.addEventListener('keydown', (event) => {
    const forward = getComputedStyle(node).direction === 'rtl' ? -1 : 1;
    const step = { ArrowRight: forward, ArrowLeft: -forward, ArrowDown: 10, ArrowUp: -10, Home: -cursor, End: words.length }[event.key];
    if (!words.length || (step === undefined && event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    if (step === undefined) return press(cursor);
    cursor = Math.min(Math.max(cursor + step, 0), words.length - 1);
    spoken.textContent = spans[cursor].textContent;
    if (anchor !== null) select(anchor, cursor);
    else select(...(selection || [null]));
  });
  select(null);

  return {
    nodes: [node, spoken],
    text: ([start, end]) => letters.slice(start, end).join(''),
    take() {
      const range = selection && [words[selection[0]][0], words[selection[1]][1]];
      anchor = null;
      window.getSelection().removeAllRanges();
      select(null);
      return range;
    },
  };
}
