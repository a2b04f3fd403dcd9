// The set-up to copy, and the start of it all.

for (const modeline of all("#modeline")) {
  // @ts-expect-error: address.js declares baseUrl.
  all("pre", modeline)[0].textContent = `# yaml-language-server: $schema=${baseUrl}/${all("#schema")[0].dataset.path}`;
  modeline.hidden = false;
}

/** @type {(recipe: HTMLElement) => void} */
function offerCopy(recipe) {
  const [text, button] = all("pre, button", recipe);
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(text);
    // Over plain HTTP there is no clipboard, and the selection is the next best thing.
    button.textContent = (await copy(text.textContent ?? "")) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

all(".bar").forEach(bar => (bar.hidden = false));
all(".recipe").forEach(offerCopy);
onSearch("find-kind", findKinds, () => all("#kinds tbody tr:not([hidden]) a")[0]?.click());
onSearch("find-field", findFields, () => bestRow?.scrollIntoView());

const bundle = document.getElementById("bundle");
if (bundle instanceof HTMLSelectElement) {
  const show = () => all("[data-bundle]").forEach(recipes => (recipes.hidden = recipes.dataset.bundle !== bundle.value));
  bundle.addEventListener("change", show);
  addEventListener("pageshow", show);
}
