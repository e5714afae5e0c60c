package realm

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Showing an event to game servers is a decision, so it is written down twice.
func TestServersSeeOnlyTheListedEvents(t *testing.T) {
	want := strings.Fields(`
		RealmCreated.v1 WriterElected.v1 ClockMoved.v1 RealmRestored.v1 FormatRaised.v1 CommandRefused.v1 RulesPublished.v1
		PlayerRegistered.v1 PlayerNamed.v1 PlayerImported.v1 StarterDealt.v1 StarterDeferred.v1 DeckRecorded.v1 AssetsMoved.v1
		RewardsRepriced.v1 DuelRepriced.v1 ExchangeRecounted.v1 PlayerCorrected.v1 DebtIncurred.v1 DebtRepaid.v1
		DuelStarted.v1 DuelRecommitted.v1 DuelEnded.v1 DuelVoided.v1
		DrawCommitted.v1 DrawWithdrawn.v1 WelcomePackClosed.v1 CommitmentSweepStarted.v1 CommitmentsSwept.v1
		PackOpened.v1 CardBought.v1 PrizeAwarded.v1 PurchaseVoided.v1 PrizeVoided.v1
		CurrencyMoved.v1 ExchangeMade.v1 ExchangeVoided.v1 OfferMade.v1 OffersSettled.v1 OffersVoided.v1
		TradeOpened.v1 CardOffered.v1 TradeConfirmed.v1 TradeSettled.v1 TradeCancelled.v1 TradeVoided.v1
		ChallengeSent.v1 ChallengeEnded.v1 MatchStarted.v1 StakesDrawn.v1 RoundRecorded.v1 MatchEnded.v1 MatchVoided.v1
		CounterReset.v1 SeasonEnded.v1 LadderPrizePaid.v1
		ArenaSet.v1 ArenaDeleted.v1 SessionStarted.v1 SessionEnded.v1
		PlayerJoined.v1 PresenceUpdated.v1 PlayerLeft.v1 LateJoinIgnored.v1 LateLeaveIgnored.v1 ServerReset.v1
		PlayerFrozen.v1 PlayerReleased.v1 FrozenPlayerQuit.v1 FrozenPlayerReturned.v1 FrozenPlayerAwaited.v1
		PlayerBanned.v1 PlayerUnbanned.v1 AccountClosed.v1 PlayersMerged.v1 ProgressCarried.v1
		PlayerErased.v1
		SnapshotStored.v1 SnapshotsDue.v1 SnapshotRestored.v1`)
	for _, event := range append(slices.Clip(Events), &undeclared{}) {
		if listed := slices.Contains(want, event.EventType()); ShownToServers(event) != listed {
			t.Errorf("%s is on the list: %t, and shown to servers: %t", event.EventType(), listed, !listed)
		}
	}
}

type undeclared struct{}

func (*undeclared) EventType() string { return "Undeclared.v1" }

func TestEveryEventIsDeclaredOnce(t *testing.T) {
	features, err := filepath.Glob("../*/*.go")
	kernel, kernelErr := filepath.Glob("../kernel/*/*.go")
	if err := errors.Join(err, kernelErr); err != nil {
		t.Fatal(err)
	}
	var written, registered []string
	method := regexp.MustCompile(`EventType\(\) string \{ return "(.*)" \}`)
	for _, path := range append(features, kernel...) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range method.FindAllSubmatch(source, -1) {
			written = append(written, string(found[1]))
		}
	}
	for _, event := range Events {
		registered = append(registered, event.EventType())
	}
	slices.Sort(written)
	slices.Sort(registered)
	if !slices.Equal(written, registered) {
		t.Errorf("the source has the events\n%v\nand the features declare\n%v", written, registered)
	}
}
