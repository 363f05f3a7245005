'use strict';
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [canvas, index, details, search, only] = ['canvas', 'index', 'details', 'search', 'only'].map(byId);
const entries = [...index.children];
const LEGIBLE = 0.55;
const STEP = 1.3;
const MINOR = '.same:is(.connection, .funnel, .label)'; // Listed only when searched for.

let selected = null; // The id of the card on show.
let opened = null; // The id of the group on the canvas.
let view = { x: 0, y: 0, scale: 1, fitted: false };

const sheet = () => byId(`sheet-${opened}`);
const parentOf = (id) => byId(`card-${id}`).dataset.sheet;
const isGroup = (id) => byId(`sheet-${id}`) !== null;
const nameOf = (entry) => entry.querySelector('b').textContent.toLowerCase();
const listed = () => [...index.children].filter((entry) => !entry.hidden);

function place(box) {
  const [x, y, width, height] = box.dataset.box.split(' ').map(Number);
  return { x, y, width, height, centreX: x + width / 2, centreY: y + height / 2 };
}

// ---- The view of the canvas

function look(x, y, scale) {
  view = { x, y, scale, fitted: false };
  sheet().style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  canvas.style.setProperty('--scale', scale);
  canvas.classList.toggle('far', scale < 0.42);
  canvas.classList.toggle('furthest', scale < 0.12);
}

const pan = (dx, dy) => look(view.x + dx, view.y + dy, view.scale);

function centre(x, y, scale) {
  look(canvas.clientWidth / 2 - x * scale, canvas.clientHeight / 2 - y * scale, scale);
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const ratio = Math.min(2, Math.max(Math.min(0.03, view.scale), view.scale * factor)) / view.scale;
  look(x - (x - view.x) * ratio, y - (y - view.y) * ratio, view.scale * ratio);
}

function fit() {
  const parts = [...all('.box', sheet()).map(place), ...all('g', sheet()).map((arrow) => arrow.getBBox())];
  if (parts.length === 0) return;
  const [left, top] = ['x', 'y'].map((axis) => Math.min(...parts.map((part) => part[axis])));
  const right = Math.max(...parts.map((part) => part.x + part.width));
  const bottom = Math.max(...parts.map((part) => part.y + part.height));
  const scale = 0.92 * Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
  centre((left + right) / 2, (top + bottom) / 2, Math.min(0.8, scale));
  view.fitted = true;
}

function bringIntoView(box) {
  const [inner, outer] = [box, canvas].map((element) => element.getBoundingClientRect());
  const within = inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
  if (!within || canvas.classList.contains('far')) {
    centre(place(box).centreX, place(box).centreY, Math.max(view.scale, LEGIBLE));
  }
}

function open(group) {
  if (group === opened) return;
  opened = group;
  for (const part of all('.sheet, .trail')) {
    part.hidden = part.id !== `sheet-${group}` && part.id !== `trail-${group}`;
  }
  fit();
}

// ---- The selection

function show(id, { group = parentOf(id), follow = true, row } = {}) {
  if (selected) byId(`card-${selected}`).hidden = true;
  selected = id;
  open(group);
  byId(`card-${id}`).hidden = false;
  all('[aria-selected]').forEach((option) => option.removeAttribute('aria-selected'));
  const box = group === id ? null : byId(`box-${id}`);
  for (const [list, option] of [[index, byId(`index-${id}`)], [canvas, box]]) {
    option?.setAttribute('aria-selected', 'true');
    list.setAttribute('aria-activedescendant', option?.id ?? '');
  }
  for (const arrow of all('g', sheet())) {
    arrow.classList.toggle('lit', Object.values(arrow.dataset).includes(id));
  }
  if (box && follow) bringIntoView(box);
  byId(`index-${id}`).scrollIntoView({ block: 'nearest' });
  showFinds(row);
}

/** Shows a card, as a step that Back undoes. */
function select(id, options) {
  const [card, group] = [selected, opened];
  show(id, options);
  if (card !== selected || group !== opened) history.pushState({ outside: opened !== id }, '', `#${id}`);
}

const go = (id, row) => select(id, { group: isGroup(id) ? id : parentOf(id), row });

/** Goes to the next or previous entry of the index that fits. */
function step(direction, fits = () => true) {
  const order = direction > 0 ? [...index.children] : [...index.children].reverse();
  const at = order.indexOf(byId(`index-${selected}`));
  const next = [...order.slice(at + 1), ...order.slice(0, at + 1)].find((entry) => !entry.hidden && fits(entry));
  if (next) go(next.dataset.card);
}

/** Selects the nearest box in a direction, preferring one straight ahead. */
function move(dx, dy) {
  const boxes = all('.box[data-card]', sheet());
  const current = boxes.find((box) => box.dataset.card === selected);
  const cost = (box) => {
    if (!current) return place(box).y;
    const [x, y] = ['centreX', 'centreY'].map((axis) => place(box)[axis] - place(current)[axis]);
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 3 * Math.abs(x * dy + y * dx) : Infinity;
  };
  const [next] = boxes.filter((box) => cost(box) < Infinity).sort((a, b) => cost(a) - cost(b));
  if (next) select(next.dataset.card);
}

// ---- Searching

const texts = new Map();
const words = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);

/** The flow's own words within an element, without those of the page. */
function textOf(element) {
  if (!texts.has(element)) {
    const parts = all('.type, h2, h3, code, cite, .problem p', element);
    texts.set(element, parts.map((part) => part.textContent).join('\n').toLowerCase());
  }
  return texts.get(element);
}

/** An exact name or id comes first, then names that hold the words, then all else. */
function rank(entry, wanted) {
  const identifier = byId(`card-${entry.dataset.card}`).querySelector('.identifier').textContent;
  if ([nameOf(entry), identifier.toLowerCase()].includes(wanted.join(' '))) return 0;
  return wanted.every((word) => nameOf(entry).includes(word)) ? 1 : 2;
}

function filter() {
  const wanted = words();
  const kept = new Set();
  for (const entry of entries) {
    const id = entry.dataset.card;
    const fits = entry.matches(only.value) && wanted.every((word) => textOf(byId(`card-${id}`)).includes(word));
    entry.hidden = !fits || (wanted.length === 0 && entry.matches(MINOR));
    for (let up = id; fits && !kept.has(up); up = parentOf(up)) kept.add(up);
  }
  const ranks = new Map(entries.map((entry) => [entry, wanted.length > 0 ? rank(entry, wanted) : 0]));
  index.append(...[...entries].sort((a, b) => ranks.get(a) - ranks.get(b)));
  index.classList.toggle('searching', wanted.length > 0);
  all('.box[data-card]').forEach((box) => box.classList.toggle('dim', !kept.has(box.dataset.card)));
  byId('count').value = `${listed().length} listed`;
  showFinds();
}

/** Where the words first stand in each text of an element. */
function rangesOf(wanted, element) {
  return all('h3, code, cite', element).flatMap(({ firstChild: text }) => wanted.flatMap((word) => {
    const start = text?.data?.toLowerCase().indexOf(word) ?? -1;
    if (start < 0) return [];
    const range = new Range();
    range.setStart(text, Math.min(start, text.length));
    range.setEnd(text, Math.min(start + word.length, text.length));
    return [range];
  }));
}

/** Marks the row of a key or else those with the search's words, and scrolls to the best. */
function showFinds(key) {
  const wanted = words();
  const card = byId(`card-${selected}`);
  const score = (row) => (key ? Number(row.dataset.key === key) : wanted.filter((word) => textOf(row).includes(word)).length);
  const found = all('.row', card).filter((row) => row.classList.toggle('found', score(row) > 0));
  found.forEach((row) => row.closest('details')?.setAttribute('open', ''));
  CSS.highlights?.set('found', new Highlight(...rangesOf(wanted, card)));
  details.scrollTop = 0;
  const [best] = found.sort((a, b) => score(b) - score(a));
  if (best && (key || rank(byId(`index-${selected}`), wanted) === 2)) reveal(rangesOf(wanted, best)[0] ?? best);
}

/** Scrolls an element or a range into view, also within a long value. */
function reveal(part) {
  for (let around = (part.startContainer ?? part).parentElement; around !== document.body; around = around.parentElement) {
    const [inner, outer] = [part, around].map((it) => it.getBoundingClientRect());
    if (inner.bottom > outer.bottom || inner.top < outer.top) around.scrollTop += inner.top - outer.top - around.clientHeight / 3;
  }
}

// ---- The pointer

let dragged = 0;
canvas.addEventListener('pointerdown', (down) => {
  if (!down.isPrimary || down.button !== 0) return;
  dragged = 0;
  let last = down;
  const drag = new AbortController();
  const until = { signal: drag.signal };
  addEventListener('pointermove', (event) => {
    if (!event.isPrimary) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    last = event;
    dragged += Math.hypot(dx, dy);
    pan(dx, dy);
  }, until);
  ['pointerup', 'pointercancel'].forEach((end) => addEventListener(end, () => drag.abort(), until));
});
canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  const frame = canvas.getBoundingClientRect();
  zoom(STEP ** (-event.deltaY / 120), event.clientX - frame.left, event.clientY - frame.top);
}, { passive: false });
canvas.addEventListener('click', (event) => {
  const id = event.target.closest('[data-card]')?.dataset.card;
  if (id && dragged < 5) select(id, { follow: false });
});
canvas.addEventListener('dblclick', (event) => {
  const id = event.target.closest('[data-card]')?.dataset.card;
  if (id) go(id);
});
for (const area of [index, details, ...all('.trail')]) {
  area.addEventListener('click', (event) => {
    const link = event.target.closest('[data-card]');
    if (!link) return;
    go(link.dataset.card, link.dataset.row);
    // The button that had the focus may now be hidden.
    (area === index || area === details ? area : canvas).focus();
  });
}
byId('in').addEventListener('click', () => zoom(STEP));
byId('out').addEventListener('click', () => zoom(1 / STEP));
byId('fit').addEventListener('click', fit);
search.addEventListener('input', filter);
only.addEventListener('change', filter);

// ---- The keyboard

function onKeys(element, actions) {
  element.addEventListener('keydown', (event) => {
    const control = event.key === 'Enter' ? 'input, select, button, summary' : 'input, select';
    const taken = element !== event.target && event.target.matches(control);
    if (Object.hasOwn(actions, event.key) && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      event.stopPropagation();
      actions[event.key](event);
    }
  });
}

function goToListed(position) {
  const entry = listed().at(position);
  if (!entry) return;
  go(entry.dataset.card);
  index.focus();
}

const arrow = (dx, dy) => (event) => {
  canvas.focus();
  if (event.shiftKey) pan(-120 * dx, -120 * dy);
  else move(dx, dy);
};
const marked = (entry) => entry.matches('.marked');

onKeys(document, {
  '/': () => { search.focus(); search.select(); },
  n: () => step(1, marked),
  p: () => step(-1, marked),
  '+': () => zoom(STEP),
  '=': () => zoom(STEP),
  '-': () => zoom(1 / STEP),
  0: fit,
  ArrowLeft: arrow(-1, 0),
  ArrowRight: arrow(1, 0),
  ArrowUp: arrow(0, -1),
  ArrowDown: arrow(0, 1),
  Enter: () => (isGroup(selected) && selected !== opened ? go(selected) : details.focus()),
  Escape: () => { canvas.focus(); select(opened); },
});
onKeys(search, {
  Enter: () => goToListed(0),
  ArrowDown: () => goToListed(0),
  Escape: () => { search.value = ''; filter(); canvas.focus(); },
});
onKeys(index, {
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  Home: () => goToListed(0),
  End: () => goToListed(-1),
});
onKeys(details, { Escape: () => canvas.focus() });

// ---- The start. The security policy admits no style attribute, so data attributes stand in.

for (const box of all('.box')) {
  const { x, y, width, height } = place(box);
  Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}
const firstNamed = new Map();
for (const entry of entries) {
  entry.style.setProperty('--depth', entry.dataset.depth);
  const earlier = firstNamed.get(nameOf(entry));
  if (earlier) [earlier, entry].forEach((it) => it.classList.add('namesake'));
  else firstNamed.set(nameOf(entry), entry);
}
for (const excerpt of all('[data-mark]')) {
  const [start, end] = excerpt.dataset.mark.split(' ').map(Number);
  const line = excerpt.textContent;
  const mark = Object.assign(document.createElement('mark'), { textContent: line.slice(start, end) });
  excerpt.firstChild.replaceChildren(line.slice(0, start), mark, line.slice(end));
}

function followAddress() {
  const id = location.hash.slice(1);
  if (byId(`card-${id}`)) return show(id, { group: isGroup(id) && !history.state?.outside ? id : parentOf(id) });
  const first = entries[0].dataset.card;
  // A template made from one selected group has nothing else at its top.
  const boxes = all('.box', byId(`sheet-${parentOf(first)}`));
  return show(first, { group: boxes.length === 1 && boxes[0].matches('.group') ? boxes[0].dataset.card : parentOf(first) });
}

addEventListener('popstate', followAddress);
addEventListener('resize', () => view.fitted && fit());
followAddress();
filter();
