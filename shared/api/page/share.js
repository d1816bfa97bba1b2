/** The tab from which a ranking goes out as a sheet or a report, and a filled-in sheet comes back. */

import { call, download, path } from "./api.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import * as outbox from "./outbox.js";
import { button, card, choice, field, filePicker, form, select, table, waiting } from "./parts.js";
import { summary } from "./ranking.js";
import { capital, count, explain, number } from "./words.js";

/** @import { Page, Visit } from "./types.js" */

/**
 * @param {Visit} visit
 * @param {Page} page
 */
function exporter({ role, signal }, { counts, shortlisted, total, columns }) {
  const who = select([
    ["starred,shortlisted", `The shortlist (${number(shortlisted)})`],
    ["starred", `Only the starred (${number(counts.starred)})`],
    ["all", `Everyone (${number(total)})`],
  ]);
  const format = select([
    ["xlsx", "Excel workbook"],
    ["csv", "CSV"],
  ]);
  const limit = h("input", { type: "number", min: 1, placeholder: "All" });
  const boxes = h(
    "div",
    { class: "boxes", role: "group", "aria-label": "Columns to export", hidden: true },
    columns.map((value) => choice({ type: "checkbox", name: "columns", value }, value)),
  );
  const scope = (/** @type {string} */ value) => ({
    type: "radio",
    name: "scope",
    value,
    checked: value === "safe",
    change: () => (boxes.hidden = value !== "chosen"),
  });

  /** @param {FormData} data */
  async function save(data) {
    const chosen = data.get("scope") === "chosen" ? data.getAll("columns").map(String) : undefined;
    if (chosen?.length === 0) throw new Error("tick at least one column");
    const query = {
      status: who.value,
      format: format.value,
      limit: limit.value,
      columns: chosen,
      all_columns: data.get("scope") === "all",
      after: await outbox.settled(role.role),
    };
    await download(path("roles", role.role, "export"), query, `${role.role}.${format.value}`, signal);
  }

  return form(
    save,
    h("div", { class: "fields three" }, field("Who", who), field("At most", limit), field("Format", format)),
    h(
      "fieldset",
      {},
      h("legend", {}, "Columns"),
      choice(
        scope("safe"),
        "Without contact details",
        "Also leaves out any column that was used for an impact table. Names are included.",
      ),
      choice(scope("all"), "Every column"),
      choice(scope("chosen"), "Only those I tick"),
      boxes,
    ),
    h("div", { class: "buttons" }, h("button", { class: "primary" }, icon("download"), "Download the sheet")),
  );
}

/** @param {Visit} visit */
function importer({ role, signal }) {
  const outcome = h("div", { role: "status", class: "outcome" });

  /** @param {File[]} files */
  async function apply([file]) {
    fill(outcome, waiting(`Reading ${file.name}…`));
    try {
      const { applied, unchanged, ...unapplied } = await call("POST", path("roles", role.role, "decisions"), {
        file,
      });
      /** @type {{row: number, reason: string}[]} */
      const rows = [...unapplied.conflicts, ...unapplied.unclear, ...unapplied.unknown].sort(
        (a, b) => a.row - b.row,
      );
      fill(
        outcome,
        h(
          "p",
          {},
          h("strong", {}, `${count(applied, "decision")} applied`),
          ` · ${number(unchanged)} unchanged · ${number(rows.length)} not applied`,
        ),
        rows.length > 0 &&
          table(
            "Rows not applied",
            ["Row", "Why it was not applied"],
            rows.map(({ row, reason }) => [row, capital(reason)]),
          ),
      );
    } catch (error) {
      fill(outcome, h("p", { class: "problem" }, explain(error)));
    }
  }

  addEventListener(
    "drop",
    ({ dataTransfer }) => dataTransfer?.files.length && apply([...dataTransfer.files]),
    { signal },
  );
  return [
    h(
      "p",
      {},
      "Anyone can fill in the sheet’s decision column with yes or no, and add notes. Bring it back, and the ranking learns from it.",
    ),
    h("div", { class: "buttons" }, filePicker({}, apply, icon("upload"), "Choose the filled-in sheet")),
    outcome,
  ];
}

/** @param {Visit} visit */
export async function share(visit) {
  const { role, signal } = visit;
  const page = await summary(role);

  const report = () => download(path("roles", role.role, "report"), {}, `${role.role} report.html`, signal);
  return h(
    "div",
    { class: "column" },
    card("Export a sheet", exporter(visit, page)),
    !role.closed && card("Bring a sheet back", importer(visit)),
    card(
      "Report",
      h(
        "p",
        {},
        "Charts of the pool and its ranking, in one file that opens in any browser. It is not blind.",
      ),
      h("div", { class: "buttons" }, button({}, report, icon("download"), "Download the report")),
    ),
  );
}
