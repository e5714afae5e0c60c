package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const realmPath = "/v1/realms/{realm}/"

// Parse reads an OpenAPI document. It fails on a schema that a model cannot express.
func Parse(text []byte) (*API, error) {
	p := parser{objects: map[string]*Object{}}
	if err := json.Unmarshal(text, &p.document); err != nil {
		return nil, fmt.Errorf("read the OpenAPI document: %w", err)
	}
	for _, full := range slices.Sorted(maps.Keys(p.Paths)) {
		path, inRealm := strings.CutPrefix(full, realmPath)
		get, post := p.Paths[full].Get, p.Paths[full].Post
		switch {
		case !inRealm:
		case post != nil && strings.HasPrefix(path, "commands/"):
			p.addCommand(post)
		case get != nil && path == "feed":
			p.addEvents(get)
		case get != nil && get.Responses["200"].json() != nil:
			p.addRead(get, path)
		}
	}
	for _, command := range p.api.Commands {
		p.markSent(&Type{Kind: Ref, Object: command.Body})
	}
	for _, name := range slices.Sorted(maps.Keys(p.objects)) {
		p.api.Objects = append(p.api.Objects, *p.objects[name])
	}
	slices.SortFunc(p.api.Reads, func(a, b Read) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(p.api.Events, func(a, b Event) int { return strings.Compare(a.Name, b.Name) })
	return &p.api, errors.Join(p.faults...)
}

type parser struct {
	document
	api     API
	objects map[string]*Object
	faults  []error
}

func (p *parser) fail(format string, args ...any) {
	p.faults = append(p.faults, fmt.Errorf(format, args...))
}

func newEntry(name, doc string) Entry {
	return Entry{Name: name, Topic: topicOf(name, otherTopic), Doc: doc}
}

func (p *parser) addCommand(op *operation) {
	entry := newEntry(op.OperationID, op.doc())
	p.api.Commands = append(p.api.Commands, Command{
		Entry:    entry,
		Body:     p.objectName(op.RequestBody.json(), entry),
		Result:   p.objectName(p.resolve(op.Responses["200"].json()).Properties["result"], entry),
		Role:     p.role(op),
		Previews: p.Paths[realmPath+"previews/"+entry.Name].Post != nil,
	})
}

var neededRoles = regexp.MustCompile("Needs `[a-z-]+` \\((\\w+)")

func (p *parser) role(op *operation) string {
	found := neededRoles.FindStringSubmatch(op.Description)
	if found == nil {
		p.fail("the description of %s names no role", op.OperationID)
		return ""
	}
	return found[1]
}

func (p *parser) addRead(op *operation, path string) {
	read := Read{Entry: newEntry(op.OperationID, op.doc()), Path: path}
	read.Result = p.objectName(op.Responses["200"].json(), read.Entry)
	for _, param := range op.Parameters {
		field := p.field(param.Name, param.Schema, param.Required, read.Entry)
		field.Doc = param.Description
		switch {
		case param.In == "path" && param.Name != "realm":
			read.PathParams = append(read.PathParams, field)
		// A typed read is always JSON, so it has no use for a format.
		case param.In == "query" && param.Name != "format":
			read.Query = append(read.Query, field)
		}
	}
	place := func(f Field) int { return strings.Index(path, "{"+f.Name+"}") }
	slices.SortFunc(read.PathParams, func(a, b Field) int { return place(a) - place(b) })
	p.api.Reads = append(p.api.Reads, read)
}

func (p *parser) addEvents(feed *operation) {
	commit := p.resolve(feed.Responses["200"].Content["text/event-stream"].Schema)
	for _, choice := range p.resolve(commit.Properties["events"].Items).choices() {
		event := p.resolve(choice)
		// A choice with no single type stands for the events of later releases.
		if names := event.Properties["type"].texts(); len(names) == 1 {
			entry := newEntry(names[0], event.Description)
			data := p.objectName(event.Properties["data"], entry)
			if slices.ContainsFunc(p.api.Events, func(other Event) bool { return other.Data == data }) {
				p.fail("%s shares the object %s with another event", entry.Name, data)
			}
			p.api.Events = append(p.api.Events, Event{Entry: entry, Data: data})
		}
	}
}

func (p *parser) resolve(s *schema) *schema {
	if s.Ref != "" {
		return p.Components.Schemas[s.refName()]
	}
	return s
}

func (p *parser) objectName(s *schema, user Entry) string {
	t := p.typeOf(s, user)
	if t.Kind != Ref {
		p.fail("%s needs a named object", user.Name)
	}
	return t.Object
}

func (p *parser) markSent(t *Type) {
	if t.Elem != nil {
		p.markSent(t.Elem)
	}
	object := p.objects[t.Object]
	if object == nil || object.Sent {
		return
	}
	object.Sent = true
	for _, field := range object.Fields {
		p.markSent(&field.Type)
	}
}
