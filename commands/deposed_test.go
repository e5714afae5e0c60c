package commands_test

import (
	"errors"
	"testing"

	"github.com/tidwall/gjson"

	"starledger/commands"
	"starledger/commands/catalogue"
)

// What is never appended passes no fence, so an old writer must not answer it from memory.
func TestAWriterThatWasDeposedJudgesNoKeyAndNoPreview(t *testing.T) {
	for _, preview := range []bool{false, true} {
		shared := t.TempDir()
		old, next := start(t, shared, "http://old"), start(t, shared, "http://next")
		must(0, next.TakeOver(t.Context(), old.node.Self()))
		created := must(next.send(grant("a"), request("create-key", "k", `{"name":"new","role":"admin"}`)))[1]
		var answers []commands.Answer
		var err error
		if preview {
			answers, err = old.send(must(catalogue.Find("remove").ParsePreview([]byte(`{"player":"ann","stars":1,"reason":"r"}`))))
		} else {
			answers, err = old.Submit(t.Context(), gjson.GetBytes(created.Result, "id").Str, []*catalogue.Request{grant("b")})
		}
		if !errors.As(err, new(*commands.NotWriterError)) {
			t.Errorf("preview: %t; the old writer answers %+v, %v", preview, answers, err)
		}
	}
}
