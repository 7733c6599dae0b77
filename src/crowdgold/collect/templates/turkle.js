// Turkle wraps the page in its form. Only the one hidden field is sent.
const field = document.getElementById('cg-answer');
const page = JSON.parse(document.getElementById('cg-page').textContent);
const answers = drawPage(document.getElementById('cg-root'), page, new URLSearchParams(location.search).get('workerId'));
document.head.append(element('style', {}, ['#submitButton { display: block; margin: 0 auto 2rem; padding: 0.7rem 2rem; font: 600 1rem system-ui; }']));
field.form.addEventListener('submit', (event) => {
  field.value = answers() || '';
  if (!field.value) event.preventDefault();
});
