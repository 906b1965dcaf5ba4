// Profile text reaches the page only as text nodes, and ids only as strings.
"use strict";

const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const namesSeen = new Map();
let card = null;
let standing = { classes: [], recent: [] };
let busy = false;
let turn = 0;

function element(tag, children, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function fillList(id, texts) {
  byId(id).replaceChildren(...texts.map((text) => element("li", [text], { dir: "auto" })));
}

function notify(text, isError = false) {
  byId("notice").textContent = text;
  byId("notice").classList.toggle("error", isError);
}

async function post(action, fields) {
  const response = await fetch(`/api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Token": token },
    body: JSON.stringify({ annotator: localStorage.annotator ?? "", ...fields }),
  }).catch(() => {
    throw new Error("The session has ended. Start it again, and open the new address.");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// A key pressed while a request is out is dropped: it would answer a card that nobody has seen.
async function act(action, fields = {}) {
  if (busy) return;
  busy = true;
  turn += 1;
  try {
    const reply = await post(action, fields);
    byId("annotator").value = reply.annotator;
    showCard(reply.card, reply.guess);
    showStanding(reply.standing);
    notify(reply.notice);
  } catch (error) {
    notify(action === "answer" ? `Not confirmed. ${error.message}` : error.message, true);
  } finally {
    busy = false;
  }
}

async function refresh() {
  if (busy || document.hidden) return;
  const asked = turn;
  const reply = await post("standing").catch(() => null);
  if (reply && asked === turn) showStanding(reply.standing);
}

function showCard(next, guess) {
  card = next;
  byId("card").hidden = !card;
  byId("done").hidden = Boolean(card);
  if (!card) return;
  namesSeen.set(card.id, card.name || card.handle);
  byId("id").textContent = card.id;
  byId("name").textContent = card.name;
  byId("handle").textContent = card.handle && `@${card.handle}`;
  byId("bio").textContent = card.bio;
  byId("follows-heading").textContent = `Follows ${(card.follow_count ?? 0).toLocaleString("en")}`;
  byId("guess").textContent = guess ? `The model guesses: ${guess}` : "";
  for (const list of ["posts", "follows", "topics"]) fillList(list, card[list]);
}

function showStanding(next) {
  if (JSON.stringify(next) === JSON.stringify(standing)) return;
  standing = next;
  document.title = `Labeling ${standing.label}`;
  for (const id of ["label", "totals", "quality", "advice"]) byId(id).textContent = standing[id];
  const most = Math.max(1, ...standing.classes.map(({ count }) => count));
  byId("classes").replaceChildren(...standing.classes.map(({ key, name }) =>
    element("button", [element("kbd", [key]), name], { onclick: () => answer({ class: name }) })));
  byId("counts").replaceChildren(...standing.classes.map(({ name, count }) =>
    element("tr", [name, element("progress", [], { max: most, value: count }), count.toLocaleString("en")]
      .map((cell) => element("td", [cell])))));
  byId("recent").replaceChildren(...standing.recent.map(({ id, text }) => {
    const words = [element("bdi", [namesSeen.get(id) || id]), `: ${text}`];
    return element("li", [element("button", words, { onclick: () => act("reopen", { id }) })]);
  }));
}

function answer(fields) {
  if (card) act("answer", { id: card.id, ...fields });
}

function back() {
  const earlier = standing.recent[standing.recent.findIndex(({ id }) => id === card?.id) + 1];
  if (earlier) act("reopen", { id: earlier.id });
}

const commands = {
  c: () => answer({ outcome: "cannot_tell" }),
  s: () => answer({ outcome: "skip" }),
  u: () => act("undo"),
  b: back,
  Escape: () => act("card"),
  "/": () => byId("search").focus(),
  "+": () => byId("new-class").focus(),
};

function onEnter(id, submit) {
  byId(id).addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    if (event.key === "Enter") submit(event.target.value);
    event.target.value = "";
    event.target.blur();
  });
}

onEnter("search", (words) => act("search", { words }));
onEnter("new-class", (name) => act("class", { name }));
byId("annotator").addEventListener("change", (event) => {
  localStorage.annotator = event.target.value;
  event.target.blur();
  act("card");
});
for (const button of document.querySelectorAll("[data-key]")) button.onclick = commands[button.dataset.key];

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input") || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const chosen = standing.classes.find(({ key }) => key === event.key);
  const command = chosen ? () => answer({ class: chosen.name }) : commands[event.key];
  if (!command) return;
  event.preventDefault();
  command();
});

act("card");
setInterval(refresh, 2000);
