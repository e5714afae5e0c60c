package api

import (
	"testing"

	"github.com/go-json-experiment/json"
)

func TestABatchsAnswerIsEncodedAsItsTagsSay(t *testing.T) {
	// The literals have no keys, so that a new field fails here.
	results := []batchResult{{200, []byte(`{"position":1}`), true}, {409, []byte(`{"code":"<ñ>"}`), false}}
	for count := range len(results) + 1 {
		response := batchResponse{results[:count]}
		want, _ := json.Marshal(response)
		if got := response.encode(); string(got) != string(want)+"\n" {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}
