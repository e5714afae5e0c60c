package replay

import "starledger/aggregates/kernel/commit"

// Feature is a part of the rules, as the auditor works them out.
type Feature interface {
	// Handlers lists the feature's commands, expiries and guards.
	Handlers() []Handler
}

// Sender is who may send a command.
type Sender int

// The senders. An admin may also send a server's commands. The last two send no
// idempotency key, and pass no guard.
const (
	ByServer Sender = iota + 1
	ByAdmin
	ByRoot
	ByLedger
)

// Handler is an entry of a feature's list. Command, Expiry, Guard, Observer and Tidy make one.
type Handler struct {
	// name is that of a command, or the type of an expiry's event.
	name     string
	by       Sender
	replay   func()
	expiry   func(commit.Event)
	guard    func(Sender)
	observer func(commit.Event)
	tidy     func(*Player)
}

// Command declares a command. Its replay must account for every event and
// movement of the commit, and is not called for a refusal.
func Command(name string, by Sender, replay func()) Handler {
	return Handler{name: name, by: by, replay: replay}
}

// Expiry declares something that the ledger does at a deadline, by the event
// that only this kind of expiry has. The replay must still take that event.
func Expiry[P commit.Event](replay func(P)) Handler {
	return Handler{name: typeOf[P](), expiry: func(event commit.Event) { replay(event.(P)) }}
}

// Guard declares a check of every command of a server or an admin, refused or not.
func Guard(check func(needs Sender)) Handler { return Handler{guard: check} }

// Observer declares what is shown every event, once the rest of its commit has been checked.
func Observer(observe func(commit.Event)) Handler { return Handler{observer: observe} }

// Tidy declares what forgets all that no check needs any more of a player. After each
// commit it is shown the next player in turn, so nothing waits for them to come back.
func Tidy(tidy func(*Player)) Handler { return Handler{tidy: tidy} }

// Register adds features. It panics if two declare the same command or expiry.
func (e *Engine) Register(features ...Feature) {
	for _, feature := range features {
		for _, h := range feature.Handlers() {
			switch {
			case e.SenderOf(h.name) != 0 || e.expiries[h.name] != nil:
				panic("replay: " + h.name + " is declared twice")
			case h.guard != nil:
				e.guards = append(e.guards, h.guard)
			case h.observer != nil:
				e.observers = append(e.observers, h.observer)
			case h.tidy != nil:
				e.tidies = append(e.tidies, h.tidy)
			case h.expiry != nil:
				e.expiries[h.name] = h.expiry
			default:
				e.commands[h.name] = h
			}
		}
	}
}

// SenderOf returns who may send a command, or 0 if no feature declared it.
func (e *Engine) SenderOf(command string) Sender { return e.commands[command].by }
