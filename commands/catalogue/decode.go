package catalogue

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/charset"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
)

// maxComplaints keeps the answer to a very wrong body short.
const maxComplaints = 10

// Malformed is a request that is wrong whatever the state, or is larger than the rule
// set takes. It is not recorded.
type Malformed struct {
	Code   string
	Detail string
	// Faults is set for an invalid rule set.
	Faults rulefiles.Faults
}

func (e *Malformed) Error() string { return e.Detail }

func malformed(format string, args ...any) *Malformed {
	return &Malformed{Code: "invalid_request", Detail: fmt.Sprintf(format, args...)}
}

// Decode reads a JSON body into a pointer to a struct, and checks it against
// the schema that the OpenAPI document gives for that struct. An error is a
// *Malformed.
func Decode(raw []byte, into any) error {
	raw = charset.TrimMark(raw)
	if err := checkShape(raw); err != nil {
		return err
	}
	schema := validatorFor(reflect.TypeOf(into).Elem())
	unfit := json.Unmarshal(raw, into, json.RejectUnknownMembers(true))
	if unfit == nil && schema.acceptsFields(raw) {
		return nil
	}
	// A body in doubt is decoded again for the whole schema, which has the better words for its faults.
	var loose any
	if err := json.Unmarshal(raw, &loose); err != nil {
		return Explain(raw, err)
	}
	if err := schema.validate(loose); err != nil {
		return err
	}
	if unfit != nil {
		return Explain(raw, unfit)
	}
	return nil
}

// Explain turns an error from decoding raw into words that name no Go type.
func Explain(raw []byte, err error) *Malformed {
	if len(bytes.TrimSpace(raw)) == 0 {
		return malformed("the body is empty; send a JSON object")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return malformed("the body is not valid JSON: %v, at byte %d %.200s", syntax.Err, syntax.ByteOffset, syntax.JSONPointer)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return malformed("the body cannot be read: %v", err)
	}
	field := strings.ReplaceAll(strings.TrimPrefix(string(semantic.JSONPointer), "/"), "/", ".")
	if field == "" {
		field = "the body"
	}
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return malformed("%.200s: unknown field", field)
	case semantic.JSONKind == '0':
		return malformed("%.200s: %.40s is out of range, or not written as a plain whole number", field, semantic.JSONValue)
	case semantic.Err != nil:
		return malformed("%.200s: %v", field, semantic.Err)
	default:
		return malformed("%.200s: the value has the wrong type", field)
	}
}

// plainer rewords the validator's messages. A card is the only value with a choice of schemas.
var plainer = strings.NewReplacer(
	validation.MsgUnexpectedProperty, "unknown field",
	validation.MsgExpectedInteger, "expected integer (an amount is a whole number of its currency's smallest unit)",
	fmt.Sprint(float64(ruleset.MaxBalance)), fmt.Sprint(int64(ruleset.MaxBalance)),
	validation.MsgExpectedMatchAtLeastOneSchema, "expected a card: a whole number >= 1, or a text id",
)

type validator struct {
	registry huma.Registry
	schema   *huma.Schema
}

var validators sync.Map // reflect.Type to *validator

func validatorFor(t reflect.Type) *validator {
	cached, ok := validators.Load(t)
	if !ok {
		registry := NewRegistry(func(t reflect.Type, _ string) string { return strings.TrimPrefix(t.String(), "*") })
		cached, _ = validators.LoadOrStore(t, &validator{registry: registry, schema: registry.Schema(t, false, "")})
	}
	return cached.(*validator)
}

// acceptsFields checks each field of an object that has been decoded without an error, and so
// has no name twice. It accepts nothing that validate would not.
func (v *validator) acceptsFields(raw []byte) bool {
	object, missing := gjson.ParseBytes(raw), len(v.schema.Required)
	if !object.IsObject() {
		return false
	}
	var result huma.ValidateResult
	path := huma.NewPathBuffer(nil, 0)
	for name, field := range object.ForEach {
		value, err := looseValue(field)
		if err != nil {
			return false
		}
		if slices.Contains(v.schema.Required, name.Str) {
			missing--
		}
		huma.Validate(v.registry, v.schema.Properties[name.Str], path, huma.ModeWriteToServer, value, &result)
	}
	return missing == 0 && len(result.Errors) == 0
}

// looseValue returns a value as json.Unmarshal does, which refuses a number beyond a float64.
func looseValue(field gjson.Result) (any, error) {
	if field.Type != gjson.JSON && !math.IsInf(field.Num, 0) {
		return field.Value(), nil
	}
	var value any
	err := json.Unmarshal([]byte(field.Raw), &value)
	return value, err
}

func (v *validator) validate(value any) error {
	var result huma.ValidateResult
	huma.Validate(v.registry, v.schema, huma.NewPathBuffer(make([]byte, 0, 32), 0), huma.ModeWriteToServer, value, &result)
	if len(result.Errors) == 0 {
		return nil
	}
	var complaints []string
	for _, err := range result.Errors[:min(len(result.Errors), maxComplaints)] {
		complaint := err.Error()
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			complaint = plainer.Replace(detail.Message)
			if detail.Location != "" {
				complaint = fmt.Sprintf("%.200s: %s", detail.Location, complaint)
			}
		}
		complaints = append(complaints, complaint)
	}
	return malformed("%s", strings.Join(complaints, "; "))
}

// checkText refuses text that would not stay text in a log line, a terminal or
// a database.
func checkText(what, text string, multiline bool) error {
	if !utf8.ValidString(text) {
		return malformed("%s is not valid UTF-8", what)
	}
	for _, r := range text {
		spacing := multiline && (r == '\n' || r == '\r' || r == '\t')
		if unicode.IsControl(r) && !spacing {
			return malformed("%s has the control character %U", what, r)
		}
	}
	return nil
}

func checkReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return malformed("reason is blank; say why the correction is made")
	}
	return checkText("reason", reason, true)
}
