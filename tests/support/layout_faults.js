// Gives a line for each thing that is wrong with the page's layout at this window width.
((width) => {
  const faults = [];
  const page = document.documentElement;
  if (page.scrollWidth > width) faults.push(`the page is ${page.scrollWidth} px wide`);
  if (document.scripts.length) faults.push("the page has a script");
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const title = svg.querySelector("title").textContent;
    const labels = [...svg.querySelectorAll("text")].map((text) => ({
      text: text.textContent,
      box: text.getBoundingClientRect(),
    }));
    if (/nan|inf/.test([...svg.querySelectorAll("path")].map((p) => p.getAttribute("d")).join()))
      faults.push(`${title}: a path has a point that is no number`);
    labels.forEach(({ text, box }, i) => {
      if (box.left < frame.left - 0.5 || box.right > frame.right + 0.5 ||
          box.top < frame.top - 0.5 || box.bottom > frame.bottom + 0.5)
        faults.push(`${title}: '${text}' is clipped`);
      if (text && box.height < 10) faults.push(`${title}: '${text}' is too small`);
      for (const other of labels.slice(0, i))
        if (Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left) > 0.5 &&
            Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top) > 0.5)
          faults.push(`${title}: '${text}' overlaps '${other.text}'`);
    });
  }
  return faults.join("\n");
})
