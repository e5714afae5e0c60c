// Elements are only ever built here, and a string is always a text node. That is
// what keeps a name or a reason from becoming markup.

const present = (child) => child !== null && child !== undefined && child !== false && child !== '';

function build(element, classes, parts) {
  if (classes.length) element.setAttribute('class', classes.join(' '));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'class') element.classList.add(...(value || '').split(' ').filter(Boolean));
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, parts);
}

/** h('a.button', {href}, 'Text', child) makes an element. The attributes are optional. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, parts);
}

/** Replaces an element's children. Arrays are flattened, and null or false is left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(present)) element.append(child);
  return element;
}

export function joined(items, separator = ', ') {
  return items.filter(present).flatMap((item, i) => (i ? [separator, item] : [item]));
}
