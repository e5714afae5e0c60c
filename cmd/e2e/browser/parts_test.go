package browser

import (
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// typeIn types into the empty combobox with a label.
func (b *tab) typeIn(label, text string) {
	b.Helper()
	found := within + `.querySelectorAll('[role=combobox]').values().find((e) => e.labels[0].textContent === $1)`
	b.await(found, label)
	eval[bool](b, `{ const e = `+found+`; e.value = ''; !e.focus() }`, label)
	run(b, chromedp.KeyEvent(text))
}

// pick types into the combobox with a label, and chooses a suggestion with the keyboard.
func (b *tab) pick(label, typed, suggestion string) {
	b.Helper()
	b.typeIn(label, typed)
	const index = `[...document.querySelectorAll('[role=listbox]:not([hidden], [aria-busy=true]) bdi')].findIndex((e) => e.textContent === $1)`
	b.await(index+` >= 0`, suggestion)
	for range eval[int](b, index, suggestion) + 1 {
		run(b, chromedp.KeyEvent(kb.ArrowDown))
	}
	run(b, chromedp.KeyEvent(kb.Enter))
}
