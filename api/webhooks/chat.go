package webhooks

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
	"starledger/api/feed"
)

const (
	// maxChatBytes leaves room for a code fence in Discord's 2,000 characters. Slack takes 3,000.
	maxChatBytes = 1900
	// maxValueRunes is where the value of a field is cut short.
	maxValueRunes = 120
	// chatPace is the time between messages. Slack takes one a second, and Discord 30 a minute.
	chatPace = 2 * time.Second
	// suppressEmbeds is Discord's flag for a message without previews of links.
	suppressEmbeds = 1 << 2
)

type discordMessage struct {
	Content         string `json:"content"`
	Flags           int    `json:"flags"`
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
}

type slackMessage struct {
	// Text is what a notification shows.
	Text     string       `json:"text"`
	Markdown bool         `json:"mrkdwn"`
	Blocks   []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji bool   `json:"emoji"`
}

// chatBody tells of the first commits, and says of how many. The text is harmless by
// itself, and each service is also told to take it as plain text.
func chatBody(facts *realm.Facts, hook *webhook.Hook, commits []*commit.Commit) (body []byte, count int, err error) {
	var text string
	for _, c := range commits {
		shown, err := feed.Strip(c, hook.Staff, facts.Rulebook.Known)
		if err != nil {
			return nil, 0, err
		}
		lines := describe(facts.Realm, hook.Topics, shown)
		if len(text)+len(lines) > maxChatBytes && count > 0 {
			break
		}
		text += lines
		count++
	}
	if len(text) > maxChatBytes {
		text = strings.ToValidUTF8(text[:maxChatBytes], "") + "…\n"
	}
	if hook.Style == webhook.Discord {
		body, err = json.Marshal(discordMessage{Content: "```\n" + text + "```", Flags: suppressEmbeds})
	} else {
		block := slackBlock{Type: "section", Text: slackText{Type: "plain_text", Text: text}}
		body, err = json.Marshal(slackMessage{Text: text, Blocks: []slackBlock{block}})
	}
	return body, count, err
}

// confirming makes Discord answer only once it has saved the message.
func confirming(target string) (string, error) {
	parsed, err := url.Parse(target)
	if err != nil {
		return "", errNoURL
	}
	query := parsed.Query()
	query.Set("wait", "true")
	parsed.RawQuery = query.Encode()
	return parsed.String(), nil
}

// describe gives a line for a commit, and one below it for each event of some topics.
func describe(realmID string, topics []string, c feed.FeedCommit) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %d  %s  %s by %s\n", realmID, c.Position, c.At.Time().Format(time.DateTime+"Z"), c.Command, c.Sender)
	for _, event := range c.Events {
		if !slices.Contains(topics, event.Topic) {
			continue
		}
		name, _, _ := strings.Cut(event.Type, ".")
		text.WriteString("  " + name)
		for field, value := range gjson.ParseBytes(event.Data).ForEach {
			if !opaque.MatchString(value.Str) {
				text.WriteString(" " + field.Str + "=" + describeValue(value))
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

var (
	// opaque matches hashes, secrets and packed data, which tell a person nothing.
	opaque    = regexp.MustCompile(`^[A-Za-z0-9+/=]{64,}$`)
	plainWord = regexp.MustCompile(`^[^\s"=\\]+$`)
)

// describeValue takes any value for a user's text, so that no new field can be forgotten.
func describeValue(value gjson.Result) string {
	if _, err := calendar.ParseInstant(value.Str); err == nil || value.Type == gjson.Number {
		return value.String()
	}
	text := value.Raw
	if plainWord.MatchString(value.Str) {
		text = value.Str
	}
	if runes := []rune(text); len(runes) > maxValueRunes {
		text = string(runes[:maxValueRunes]) + "…"
	}
	return harmless(text)
}

var (
	// lookalikes take the place of the signs that start a mention, a link or an entity, or end a code block.
	lookalikes = strings.NewReplacer("@", "＠", "#", "＃", "<", "‹", ">", "›", "&", "＆", "`", "'", "://", "[:]//")
	// hostDot matches a full stop that could be part of a host's name.
	hostDot = regexp.MustCompile(`[.。．｡]+([^\s"])`)
)

// harmless returns a text in which no chat finds a mention, a link or a new line.
func harmless(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
	return hostDot.ReplaceAllString(lookalikes.Replace(visible), "[.]$1")
}
