// Package model is the OpenAPI document as a client's generator needs it: the commands,
// reads and feed events, and the objects that they use. It knows no target language.
package model

// API has each list in order of name.
type API struct {
	Commands []Command
	Reads    []Read
	Events   []Event
	// Objects are those that the commands, reads and events use.
	Objects []Object
}

// Entry is what each part of an API has.
type Entry struct {
	Name string
	// Topic is a lower-case word, such as "duels". It says which file or folder the entry goes into.
	Topic string
	// Doc is plain text, and may be empty.
	Doc string
}

// Command is sent as POST /v1/realms/{realm}/commands/{Name}. Its name is like "start-duel".
type Command struct {
	Entry
	// Body and Result name objects.
	Body, Result string
	// Role is "server" if game servers may send it, and otherwise "admin".
	Role string
	// Previews is true if POST /v1/realms/{realm}/previews/{Name} takes the same body.
	Previews bool
}

// Read is a GET in a realm that answers JSON. Its name is like "get-player".
type Read struct {
	Entry
	// Path is relative to the realm, like "players/{player}/cards".
	Path string
	// PathParams are in the order of the path. A list in Query is sent by repeating its name.
	PathParams, Query []Field
	// Result names an object.
	Result string
}

// Event is a type of event on the feed. Its name is like "AssetsMoved.v1".
type Event struct {
	Entry
	// Data names an object, which no other event has.
	Data string
}

// Object is a JSON object with known fields. Its name is like "StartDuelBody".
type Object struct {
	Entry
	// Fields has the required ones first, in the order in which the document requires them.
	Fields []Field
	// Sent is true if a command's body is or holds the object. Answers may hold it too.
	Sent bool
}

// Field is a field of an object, or a parameter. Its name is like "player_seed".
type Field struct {
	Name string
	Doc  string
	Type Type
	// A field that is not Required may be absent. One that is Nullable may be null.
	Required, Nullable bool
	// ZeroIsAbsent is true if 0 or "" is not allowed, and so can stand for a field that is left out.
	ZeroIsAbsent bool
}

// Type is the type of a value.
type Type struct {
	Kind Kind
	// Elem is the type of a List's items or of a Map's values.
	Elem *Type
	// Object is the name of a Ref's object.
	Object string
	// Values are those that a String is known to take. An answer may have others.
	Values []string
}

// Kind is a kind of type.
type Kind int

// The kinds.
const (
	// Any is any JSON value.
	Any Kind = iota
	String
	// Time is an RFC 3339 string.
	Time
	// Bytes is a base64 string.
	Bytes
	Int32
	Int64
	Float
	Bool
	// Card is a card's number or its text id: a JSON integer or string.
	Card
	List
	// Map is a JSON object with any names.
	Map
	// Ref is one of the API's objects.
	Ref
)
