// Finds text that is cut or overlaps, on canvases too. It runs before the page's own scripts.
(() => {
  const drawn = new WeakMap();
  const context = CanvasRenderingContext2D.prototype;
  const { fillText, clearRect, drawImage } = context;
  const textsOn = (canvas) => drawn.get(canvas) ?? [];

  context.clearRect = function (...given) {
    drawn.set(this.canvas, []);
    clearRect.apply(this, given);
  };
  context.drawImage = function (image, ...given) {
    drawn.set(this.canvas, [...textsOn(this.canvas), ...textsOn(image)]);
    drawImage.call(this, image, ...given);
  };
  context.fillText = function (text, x, y, most = Infinity) {
    const ink = this.measureText(text);
    const squeeze = Math.min(1, most / ink.width);
    const corners = [
      { x: x - squeeze * ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent },
      { x: x + squeeze * ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent },
    ].map((corner) => this.getTransform().transformPoint(corner));
    const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis]));
    const box = { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
    if (text.trim()) drawn.set(this.canvas, [...textsOn(this.canvas), { text, ...box }]);
    fillText.apply(this, arguments);
  };

  function isShown(node) {
    while (getComputedStyle(node).display === "contents") node = node.parentElement;
    return node.checkVisibility({ visibilityProperty: true });
  }

  function* textsIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    // A formula's own signs may overlap, so it counts as one text.
    for (const node of [...root.querySelectorAll("math")].filter(isShown)) {
      const { left, right, top, bottom, height } = node.getBoundingClientRect();
      const width = Math.max(node.scrollWidth - node.clientWidth, 0);
      yield { text: node.textContent, node, left, right: right + width, top: top + 0.22 * height, bottom: bottom - 0.18 * height };
    }
    while (walker.nextNode()) {
      const { data: text, parentElement: node } = walker.currentNode;
      if (!text.trim() || node.closest("select, style, math, .spoken") || !isShown(node)) continue;
      range.selectNodeContents(walker.currentNode);
      for (const { left, right, top, bottom, height } of range.getClientRects()) {
        // A line's box is taller than its letters.
        yield { text, node, left, right, top: top + 0.22 * height, bottom: bottom - 0.18 * height };
      }
    }
    for (const node of [...root.querySelectorAll("canvas")].filter(isShown)) {
      const { x, y } = node.getBoundingClientRect();
      for (const { text, left, right, top, bottom } of textsOn(node))
        yield { text, node, left: left + x, right: right + x, top: top + y, bottom: bottom + y };
    }
  }

  function isCut(box) {
    for (let node = box.node; node; node = node.parentElement) {
      const { overflowX, overflowY, display } = getComputedStyle(node);
      if (overflowX === "visible" || display === "contents") continue;
      const around = node.getBoundingClientRect();
      if (box.left < around.left - 1 || box.right > around.right + 1) return true;
      if (overflowY === "auto") return false;
      if (box.top < around.top - 1 || box.bottom > around.bottom + 1) return true;
    }
    return false;
  }

  function holdsItsText(field) {
    if (field.tagName === "INPUT") return field.scrollWidth <= field.clientWidth + 1;
    // Only the browser knows how much room its arrow takes.
    const { fontFamily, fontSize, fontWeight, padding, border } = getComputedStyle(field);
    const snug = document.body.appendChild(document.createElement("select"));
    Object.assign(snug.style, { fontFamily, fontSize, fontWeight, padding, border, position: "fixed" });
    snug.add(new Option(field.selectedOptions[0].text));
    const needed = snug.offsetWidth;
    snug.remove();
    return needed <= field.offsetWidth + 2;
  }

  // The rail and long tables scroll by themselves, so their text passes under the rest.
  function scrollerOf({ node }) {
    while (node && getComputedStyle(node).overflowY !== "auto") node = node.parentElement;
    return node;
  }

  const meet = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1.5 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1.5;

  window.textsOnScreen = () => {
    const main = document.querySelector('[data-testid="stMain"]');
    const fields = [...main.querySelectorAll('input[type="text"], select')].filter(isShown);
    const values = fields.map((field) => field.selectedOptions?.[0].text ?? field.value);
    const texts = [...textsIn(main)].filter(({ node }) => !node.closest("[aria-hidden]"));
    // A text that runs over two lines comes twice in a row.
    const once = texts.filter(({ text, node }, i) => text !== texts[i - 1]?.text || node !== texts[i - 1].node);
    return [...once.map(({ text }) => text), ...values];
  };

  window.faultsOfFit = () => {
    const main = document.querySelector('[data-testid="stMain"], [data-recorded] body');
    const shown = (selector) => [...main.querySelectorAll(selector)].filter(isShown);
    const [faults, boxes] = [[], [...textsIn(main)]];
    for (const drawing of shown(".panel canvas, .plot .svg-container")) {
      const width = drawing.width ?? drawing.querySelector("svg").clientWidth;
      if (Math.abs(width - drawing.closest(".panel, .plot").clientWidth) > 1) faults.push("not yet redrawn");
    }
    for (const node of [document.documentElement, main, ...shown(".rail")])
      if (node.scrollWidth > node.clientWidth + 1) faults.push(`scrolls sideways: ${node.className}`);
    for (const field of shown('.kmeot :is(select, input[type="text"])'))
      if (!holdsItsText(field)) faults.push(`cut: ${field.ariaLabel}`);
    for (const node of shown('.kmeot [role="img"]'))
      if (node.ariaLabel.length < 25) faults.push(`no text alternative: ${node.parentElement.dataset.name}`);
    boxes.forEach((box, index) => {
      box.scroller = scrollerOf(box);
      if (isCut(box)) faults.push(`cut: ${box.text}`);
      for (const other of boxes.slice(0, index))
        if (box.scroller === other.scroller && meet(box, other)) faults.push(`overlap: ${other.text} | ${box.text}`);
    });
    return faults;
  };
})();
