// @ts-check
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Orders two cells by their numbers, or else by their text. Empty cells come last in either direction.
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @param {number} direction 1 for rising, -1 for falling
 * @returns {number}
 */
function compare(a, b, direction) {
  if (!a.textContent || !b.textContent) return Number(!a.textContent) - Number(!b.textContent);
  if (a.dataset.key && b.dataset.key) return direction * (Number(a.dataset.key) - Number(b.dataset.key));
  return direction * collator.compare(a.textContent, b.textContent);
}

const headings = document.querySelectorAll("th");
headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const body = document.querySelector("tbody");
    body?.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], direction)));
  });
});

// Paper cannot be clicked open.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((details) => (details.open = true)));
