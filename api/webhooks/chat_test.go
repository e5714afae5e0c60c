package webhooks

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
)

func chatOf(t rapid.TB, style webhook.Style, events ...commit.Event) gjson.Result {
	hook := &webhook.Hook{Created: webhook.Created{Subscription: webhook.Subscription{Style: style, Topics: []string{"players"}}}}
	c := &commit.Commit{Header: commit.Header{Position: 7, Command: "register-player", Sender: "root"}, Events: events}
	m, err := compose(&realm.Facts{Created: realm.Created{Realm: "main"}}, hook, []*commit.Commit{c})
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(m.body)
}

func TestEachChatGetsItsOwnShape(t *testing.T) {
	named := &player.Named{Player: "ann", Name: "@everyone see evil.gg/x"}
	const text = `main 7  1970-01-01 00:00:00Z  register-player by root\n  PlayerNamed player=ann name=\"＠everyone see evil[.]gg/x\"\n`
	for style, want := range map[webhook.Style]string{
		webhook.Discord: `{"content":"` + "```\\n" + text + "```" + `","flags":4,"allowed_mentions":{"parse":[]}}`,
		webhook.Slack: `{"text":"` + text + `","mrkdwn":false,` +
			`"blocks":[{"type":"section","text":{"type":"plain_text","text":"` + text + `","emoji":false}}]}`,
	} {
		if got := chatOf(t, style, named).Raw; got != want {
			t.Errorf("%s gets\n%s, want\n%s", style, got, want)
		}
	}
}

func TestNoTextMentionsLinksOrLeavesItsLine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"@", "everyone", "<@&1>", "<!channel>", "<#C1>", "#general", "&lt;", "https", ":", "/", "://", ".", "。", "gg", "www", "[a](b)",
		"```", "`", "\n", "\r", "\u2028", "\u202e", "\u200b", " ", `"`, `\`, "🎴", "2027-01-06T17:00:00Z",
	})
	active := regexp.MustCompile("[@#<>&`\r\u2028\u202e\u200b]|://|[.。][\\pL\\d]")
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(pieces, 1, 60).Draw(t, "name"), "")
		text := chatOf(t, webhook.Slack, &player.Named{Player: "a.gg", Name: name}).Get("text").Str
		if found := active.FindString(text); found != "" || strings.Count(text, "\n") != 2 {
			t.Fatalf("%q is left in %q", found, text)
		}
	})
}

func TestALargeCommitIsCutToDiscordsLimit(t *testing.T) {
	var events []commit.Event
	for range 100 {
		events = append(events, &player.Named{Player: "ann", Name: strings.Repeat("🎴x", 100)})
	}
	content := chatOf(t, webhook.Discord, events...).Get("content").Str
	if len(utf16.Encode([]rune(content))) > 2000 || !strings.HasSuffix(content, "…\n```") {
		t.Errorf("the content is %s", content)
	}
}
