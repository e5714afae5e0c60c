// Package catalogue owns the commands that callers can send. An entry gives a
// command's name, role, body, result and decision; its route, validation,
// OpenAPI entry and role check all follow from that.
package catalogue

import (
	"context"
	"reflect"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/aggregates/reprice"
)

// Commands lists every command.
var Commands = []*Command{
	registerPlayer, chooseStyle, importPlayer, setDeck,
	grant, remove, transferStars,
	startJob, cancelJob, resetCounter, withdrawRules,
	correct, correctPlayer,
	startDuel, finishDuel,
	openWelcomePack, buyPack, buyCard, awardPrize,
	makeExchange, pay,
	openTrade, offer, offerCard, confirmTrade, cancelTrade,
	sendChallenge, rematch, acceptChallenge, declineChallenge, cancelChallenge,
	startMatch, recordRound, finishMatch, abortMatch, cancelMatch,
	voidDuel, voidTrade, voidMatch, voidExchange, voidPurchase, voidPrize,
	setArena, deleteArena, startTraining, endTraining, markBusy, clearBusy,
	playerJoined, playerLeft, updatePresence, serverStarted, serverStopped,
	createWebhook, deleteWebhook, pauseWebhook, resumeWebhook, rotateWebhookSecret, testWebhook,
	freezePlayer, unfreezePlayer, toggleFreeze, storeSnapshot, confirmRestored,
	banPlayer, unbanPlayer, mergePlayer, erasePlayer,
	publishRules, createKey, revokeKey, upgradeFormat,
}

// Find returns the command with a name, or nil.
func Find(name string) *Command {
	if i := slices.IndexFunc(Commands, func(c *Command) bool { return c.Name == name }); i >= 0 {
		return Commands[i]
	}
	return nil
}

// Command is one entry of the catalogue.
type Command struct {
	Name    string
	Summary string
	// Example is a body that Parse accepts, as JSON.
	Example string
	// Role is access.Server for a play command, which an admin may send too, or
	// access.Admin for one of staff. Package access says which other roles have it.
	Role access.Role
	// Refusals are the codes that the rules can refuse the command with.
	Refusals []commit.Code
	// WhileFrozen lets a play command concern a frozen or banned player. Any other is
	// refused for one without its decision having to ask.
	WhileFrozen bool
	// WhileClosed lets a command name a merged or erased player, which no other can.
	WhileClosed bool
	// Previews is true if the command can be tried without being recorded. Such a
	// command must reveal no secret.
	Previews bool
	// Personal names the body's fields that have a display name, an inventory or an IP address.
	Personal []string
	// MaxBytes is set if the body may be larger than usual.
	MaxBytes int64
	// Body and Result are struct types, whose tags give their JSON schemas.
	Body   reflect.Type
	Result reflect.Type

	decide func(s *realm.State, m realm.Moment, body any) (Outcome, error)
	// reveal, if set, adds to a stored result the secret that was left out of it.
	reveal func(c *commit.Commit, sender string, facts *realm.Facts, secrets realm.Secrets) any
}

// Outcome is a command that the rules accepted.
type Outcome struct {
	Events []commit.Event
	// Result is a value of the command's Result type.
	Result any
	// Rules is the rule-set version that decided, if it is not the current one.
	Rules int
}

// body is what a command's body must do: decide, giving a result of type R.
// It may also be a checker or a preparer.
type body[B, R any] interface {
	*B
	decide(s *realm.State, m realm.Moment) (R, Outcome, error)
}

// checker is a body with a rule about its shape that its schema cannot state.
type checker interface {
	check() error
}

// preparer is a body with slow work to do before it enters the writer's loop.
type preparer interface {
	prepare(ctx context.Context, history History) error
}

// referrer is a body about something which has left the state, as a void is.
type referrer interface {
	subject() string
}

// hosted is a body that starts something on a game server, which must not be down.
type hosted interface {
	host() presence.Server
}

// History gives a preparer what is already durable.
type History interface {
	Facts() *realm.Facts
	Commit(ctx context.Context, position int64) (*commit.Commit, error)
	// Replay returns a replay that will have reached the state by the time of the decision.
	// Only the decision may read it.
	Replay(ctx context.Context, scope reprice.Scope) (*reprice.Replay, error)
}

// define completes an entry from its body's type.
func define[B, R any, P body[B, R]](command Command) *Command {
	command.Body, command.Result = reflect.TypeFor[B](), reflect.TypeFor[R]()
	command.Refusals = slices.Concat(command.Refusals, command.standingRefusals())
	if _, ok := any(P(nil)).(hosted); ok {
		command.Refusals = append(slices.Clip(command.Refusals), presence.NotAlive)
	}
	if _, ok := any(P(nil)).(stepper); ok {
		command.Refusals = append(slices.Clip(command.Refusals), stepRefusals...)
	}
	command.decide = func(s *realm.State, m realm.Moment, body any) (Outcome, error) {
		if starting, ok := body.(hosted); ok {
			if err := s.Lobby.CanHost(starting.host()); err != nil {
				return Outcome{}, err
			}
		}
		result, outcome, err := body.(P).decide(s, m)
		outcome.Result = result
		return outcome, err
	}
	return &command
}

func emit(events ...commit.Event) Outcome { return Outcome{Events: events} }

// stopsFrozen is false for an admin's commands: corrections work on frozen players.
func (c *Command) stopsFrozen() bool { return c.Role != access.Admin && !c.WhileFrozen }
