/** The tab in which files are dropped, followed and withdrawn. */

import { addressOf } from "./address.js";
import { call, get, path } from "./api.js";
import { confirm } from "./dialog.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { warn } from "./notices.js";
import { badge, button, facts, field, filePicker, folded, form, select, table } from "./parts.js";
import { abandon, changes, sendFiles, transfers } from "./upload.js";
import { capital, count, moment, number, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Upload, Visit } from "./types.js" */
/** @import { Transfer } from "./upload.js" */

/**
 * @param {string} name
 * @param {Child[]} beside
 * @param {...(Child | Child[])} body
 */
const entry = (name, beside, ...body) =>
  h("li", { class: "card" }, h("div", { class: "heading" }, h("h2", {}, name), beside), ...body);

/**
 * @param {string} label
 * @param {number} [share]
 */
const bar = (label, share) => h("label", { class: "bar" }, label, h("progress", { value: share || null }));

/** @param {Transfer} transfer */
function sending(transfer) {
  const { role, file, sent, problem } = transfer;
  if (!problem) return entry(file.name, [], bar("Sending…", sent));
  const again = async () => {
    await abandon(transfer);
    sendFiles(role, [file]);
  };
  const buttons = h(
    "div",
    { class: "buttons" },
    button({}, again, "Send it again"),
    button({ class: "quiet" }, () => abandon(transfer), "Dismiss"),
  );
  return entry(
    file.name,
    [badge("Not sent", "bad")],
    h("p", { class: "problem", role: "alert" }, problem),
    buttons,
  );
}

/** @param {Upload} upload */
function receipt({
  read = 0,
  skipped = 0,
  merged = 0,
  erased,
  columns = {},
  skipped_rows = [],
  notes = [],
  duplicate_of,
}) {
  const figures = [
    `${count(read, "row")} read`,
    merged > 0 && `${number(merged)} merged with another row of the same person`,
    skipped > 0 && `${number(skipped)} skipped`,
    erased > 0 && `${number(erased)} left out, since they were erased`,
  ];
  const reasons = skipped_rows.map(({ row, reason }) => [row, capital(reason)]);
  return [
    h("p", {}, figures.filter(Boolean).join(" · ")),
    duplicate_of && h("p", { class: "muted" }, "The same file was dropped before, so this changed nothing."),
    ...notes.map((note) => h("p", { class: "muted" }, sentence(note))),
    folded(
      `Ranked by the column “${columns.headline}”`,
      facts(Object.entries(columns).map(([name, header]) => [capital(name.replace("_", " ")), header])),
    ),
    reasons.length > 0 &&
      folded(
        reasons.length < skipped ? `The first ${count(reasons.length, "skipped row")}` : "Skipped rows",
        table("Skipped rows", ["Row", "Why"], reasons),
      ),
  ];
}

/** @param {Visit} visit */
export async function files({ role, signal }) {
  const address = path("roles", role.role, "uploads");
  const [outgoing, stored] = [h("ul", { class: "cards" }), h("ul", { class: "cards" })];
  const next = h("div", { role: "status" });
  /** @type {Map<string, HTMLElement>} Each upload's entry, by its JSON, so that a poll leaves a form as it is. */
  let entries = new Map();
  let [timer, turn] = [0, 0];

  /** @param {Upload} upload */
  function picker({ upload, headline_choices }) {
    const column = select(headline_choices.map((header) => [header, header]));
    const pick = () =>
      call("PATCH", `${address}/${upload}`, { json: { columns: { headline: column.value } } }).then(refresh);
    return form(
      pick,
      field("Which column holds the headline or job title?", column),
      h("div", { class: "buttons" }, h("button", { class: "primary" }, "Read the file again")),
    );
  }

  /** @param {Upload} upload */
  async function withdraw({ upload, name, state }) {
    const warning = h(
      "p",
      {},
      "Those whom only this file held leave every role that ranks it, and the file is deleted. Decisions on them count again if they come back.",
    );
    if (
      state === "done" &&
      !(await confirm(`Withdraw “${name}”?`, [warning], { agree: "Withdraw the file", danger: true }))
    )
      return;
    await call("DELETE", `${address}/${upload}`).then(refresh);
  }

  /** @param {Upload} upload */
  function describe(upload) {
    const { name, state, at, by, reason = "" } = upload;
    const [label, tone] = /** @type {const} */ ({
      pending: ["Working", ""],
      done: ["Added", "good"],
      refused: ["Refused", "bad"],
      withdrawn: ["Withdrawn", ""],
    })[state];
    const remove =
      state !== "withdrawn" &&
      button({ class: "quiet last", "aria-label": `Withdraw ${name}` }, () => withdraw(upload), "Withdraw");
    return entry(
      name,
      [badge(label, tone), h("small", { class: "when" }, `${moment(at)}${by ? ` · ${by}` : ""}`), remove],
      state === "pending" && bar("Reading the headlines…", upload.progress),
      state === "done" && receipt(upload),
      state === "refused" && h("p", { class: "problem", role: "alert" }, sentence(reason)),
      upload.headline_choices.length > 0 && picker(upload),
    );
  }

  const showTransfers = () =>
    fill(outgoing, [...transfers].filter((it) => it.role === role.role).map(sending));

  async function refresh() {
    const mine = ++turn;
    /** @type {Upload[]} */
    const uploads = (await get(address)).uploads.reverse();
    if (mine !== turn) return;
    const shown = uploads.filter(
      ({ upload }) => ![...transfers].some((transfer) => transfer.upload === upload),
    );
    entries = new Map(
      shown.map((upload) => [
        JSON.stringify(upload),
        entries.get(JSON.stringify(upload)) ?? describe(upload),
      ]),
    );
    const wanted = [...entries.values()];
    [...stored.children].forEach(
      (child) => wanted.includes(/** @type {HTMLElement} */ (child)) || child.remove(),
    );
    wanted.forEach(
      (child, at) => stored.children[at] === child || stored.insertBefore(child, stored.children[at] ?? null),
    );
    showTransfers();
    const isReady = uploads.some(({ state }) => state === "done");
    if (isReady !== next.hasChildNodes()) {
      fill(
        next,
        isReady &&
          h(
            "p",
            { class: "ready" },
            "The candidates are in.",
            h("a", { class: "button primary", href: addressOf(role.role) }, "Review them"),
          ),
      );
    }
    later(uploads.some(({ state }) => state === "pending") ? 500 : 10_000);
  }

  /** @type {(() => void) | undefined} */
  let takeBack;
  /** @param {number} delay */
  function later(delay) {
    clearTimeout(timer);
    const failed = (/** @type {unknown} */ error) => {
      if (signal.aborted) return;
      takeBack = warn(error);
      later(3_000);
    };
    timer = window.setTimeout(() => signal.aborted || refresh().then(() => takeBack?.(), failed), delay);
  }

  changes.addEventListener("progress", showTransfers, { signal });
  changes.addEventListener(
    "change",
    () => {
      if (isSendingHere()) showTransfers();
      later(0);
    },
    { signal },
  );
  const isSendingHere = () => [...transfers].some((it) => it.role === role.role);
  await refresh();

  /** @type {HTMLElement} */
  const zone = h(
    "div",
    {
      class: "dropzone",
      dragover: () => zone.classList.add("over"),
      dragleave: () => zone.classList.remove("over"),
      drop: () => zone.classList.remove("over"),
    },
    icon("upload"),
    h("p", { class: "title" }, "Drop a file of candidates here"),
    h(
      "p",
      { class: "muted" },
      "CSV or Excel, as it was exported. It needs a column of headlines or job titles. Each file adds to those before.",
    ),
    filePicker({ multiple: true }, (chosen) => sendFiles(role.role, chosen), "Choose files"),
  );
  return h("div", { class: "column" }, zone, next, outgoing, stored);
}
