// Draws one page of any method, and reads its answers by position.
// A widget has `nodes`, and `read()`, which returns the answer or throws what is still wrong.

const settings = JSON.parse(document.getElementById('cg-settings').textContent);
const MOST_RADIO_POINTS = 11;

function refuse(message, control) {
  throw { message, control };
}

function choice(type, name, value, label, spokenLabel) {
  const input = element('input', { type, name, value, form: 'cg-unsent' });
  if (spokenLabel) input.setAttribute('aria-label', spokenLabel);
  return { input, node: element('label', {}, [input, element('span', { dir: 'auto' }, [label])]) };
}

const ticked = (choices) => choices.findIndex((each) => each.input.checked);
const legend = (text) => element('legend', { dir: 'auto' }, [text]);

// Each copy of a page starts the list at another option, so that no option is always first.
const rotated = (list, turn) => list.map((_, at) => list[(at + turn) % list.length]);

function scaleRow(name, label) {
  const [low, high] = settings.scale;
  const ends = element('div', { class: 'cg-ends' }, settings.ends.map((end, at) => element('span', { dir: 'auto' }, [settings.scale[at] + ': ' + end])));
  if (high - low >= MOST_RADIO_POINTS) {
    const input = element('input', { type: 'number', name, min: low, max: high, step: 1, form: 'cg-unsent', 'aria-label': label || 'Rating' });
    const read = () => (input.value !== '' && input.checkValidity() ? Number(input.value) : refuse('Please give a whole number from ' + low + ' to ' + high + '.', input));
    return { node: element('fieldset', {}, [legend(label), element('div', {}, [input]), ends]), read };
  }
  const points = Array.from({ length: high - low + 1 }, (_, at) => choice('radio', name, low + at, String(low + at)));
  return {
    node: element('fieldset', {}, [legend(label), element('div', { class: 'cg-points' }, points.map((each) => each.node)), ends]),
    read: () => (ticked(points) < 0 ? refuse('Please give every rating.', points[0].input) : low + ticked(points)),
  };
}

function ratings(question, name, turn) {
  const rows = question.options.map((label, at) => scaleRow(name + '-' + at, label));
  return { nodes: rotated(rows, turn).map((row) => row.node), read: () => rows.map((row) => row.read()) };
}

function ticks(question, name, turn) {
  const boxes = question.options.map((label, at) => choice('checkbox', name + '-' + at, 1, label));
  const none = choice('checkbox', name + '-none', 1, 'None of these fits');
  none.input.addEventListener('change', () => boxes.forEach((box) => (box.input.checked = false)));
  boxes.forEach((box) => box.input.addEventListener('change', () => (none.input.checked = false)));
  return {
    nodes: [...rotated(boxes, turn), none].map((box) => box.node),
    read: () => (ticked([...boxes, none]) < 0 ? refuse('Please tick what fits, or “None of these fits”.', boxes[0].input) : boxes.map((box) => Number(box.input.checked))),
  };
}

function oneOf(question, name, turn) {
  const radios = question.options.map((label, at) => choice('radio', name, at, label));
  return {
    nodes: rotated(radios, turn).map((radio) => radio.node),
    read: () => (ticked(radios) < 0 ? refuse('Please pick one.', radios[0].input) : ticked(radios)),
  };
}

function bestWorst(question, name, turn) {
  const [best, worst] = ['Best', 'Worst'].map((pick) => question.options.map((label, at) => choice('radio', name + '-' + pick.toLowerCase(), at, '', pick + ': ' + label)));
  const cell = (tag, content) => element(tag, { class: 'cg-pick' }, [content]);
  const rows = question.options.map((label, at) => element('tr', {}, [element('td', { dir: 'auto' }, [label]), cell('td', best[at].node), cell('td', worst[at].node)]));
  const head = element('tr', {}, [element('td'), cell('th', 'Best'), cell('th', 'Worst')]);
  function read() {
    [best, worst].forEach((picks) => ticked(picks) < 0 && refuse('Please pick a best and a worst.', picks[0].input));
    if (ticked(best) === ticked(worst)) refuse('The best and the worst must differ.', worst[ticked(worst)].input);
    return [ticked(best), ticked(worst)];
  }
  return { nodes: [element('table', {}, [head, ...rotated(rows, turn)])], read };
}

function marks(question, name, turn, passage) {
  const roles = question.options.map((label) => {
    let pieces = null;
    const output = element('output', { dir: 'auto' });
    function button(text, answer) {
      const node = element('button', { type: 'button' }, [text]);
      node.addEventListener('click', () => {
        pieces = answer();
        output.textContent = pieces === null ? '' : pieces.map(passage.text).join(' … ') || 'Not found in the text';
        if (pieces === null && text === 'Use selection') output.textContent = 'First select words in the text.';
      });
      return node;
    }
    const use = button('Use selection', () => {
      const range = passage.take();
      return range ? [...(pieces || []).filter((piece) => String(piece) !== String(range)), range] : pieces;
    });
    return {
      node: element('fieldset', {}, [legend(label), output, use, button('Not found in the text', () => []), button('Clear', () => null)]),
      read: () => pieces || refuse('Please answer every question, or press “Not found in the text”.', use),
    };
  });
  return { nodes: roles.map((role) => role.node), read: () => roles.map((role) => role.read()) };
}

function gaps(question, name) {
  const inputs = question.roles.map((role, at) => element('input', { type: 'text', name: name + '-' + at, form: 'cg-unsent', dir: 'auto', autocomplete: 'off', 'aria-label': question.options[at] }));
  const filled = (piece, at) => (at % 2 === 0 ? piece : inputs[question.roles.indexOf(piece)] || element('bdi', {}, [question[piece]]));
  return {
    nodes: settings.frames.map((frame) => element('p', { dir: 'auto' }, frame.split(/\{([^{}]+)\}/).map(filled))),
    read: () => inputs.map((input) => input.value),
  };
}

const WIDGETS = { likert: ratings, rate: ratings, select: ticks, choice: oneOf, maxdiff: bestWorst, marking: marks, gapfill: gaps };

function section(name, prompt, above, widget) {
  const fault = element('p', { class: 'cg-fault', role: 'alert' });
  const heading = element('p', { class: 'cg-prompt', id: name + '-prompt', dir: 'auto' }, [prompt]);
  const node = element('section', { class: 'cg-question', role: 'group', 'aria-labelledby': heading.id }, [...above, heading, ...widget.nodes, fault]);
  return { node, fault, read: widget.read };
}

// Returns a function that gives the page's answers as JSON, or shows what is missing and gives null.
function drawPage(root, page, who) {
  const turn = Array.from(String(who)).reduce((sum, letter) => (sum * 10 + letter.codePointAt(0)) % 1000003, 0) % page.copies;
  const paragraphs = settings.guidelines.flat().map((text) => element('p', { dir: 'auto' }, [text]));
  const check = page.check && section('check', page.check.question, [], oneOf(page.check, 'check', 0));
  const sections = page.questions.map((question, at) => {
    const passage = settings.method === 'marking' ? selectablePassage(question) : { nodes: question.text ? [plainPassage(question)] : [] };
    return section('q' + at, settings.question, passage.nodes, WIDGETS[settings.method](question, 'q' + at, turn, passage));
  });
  const all = check ? [check, ...sections] : sections;
  root.replaceChildren(element('details', { open: '' }, [element('summary', {}, ['Guidelines']), ...paragraphs]), ...all.map((each) => each.node));

  return function answers() {
    const faults = [];
    const given = all.map((each) => {
      each.fault.textContent = '';
      try {
        return each.read();
      } catch (fault) {
        each.fault.textContent = fault.message;
        faults.push(fault);
        return null;
      }
    });
    if (faults.length) {
      faults[0].control.focus();
      return null;
    }
    return JSON.stringify({ page: page.id, turn, check: check ? given.shift() : null, answers: given });
  };
}
