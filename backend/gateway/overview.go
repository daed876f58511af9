package gateway

import (
	"context"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/store"
)

// An overview is a chain of calls: an opening, one call a further chunk, then two proofs,
// together or apart. aoci ties the chain to the process that served its opening.
const (
	overviewTool = "aoci_overview"
	cursor       = "cursor"
	confirmation = "host_delivery_confirmation"
	attestation  = "model_cognition_attestation"
)

func (a Arguments) has(name string) bool {
	return !slices.Contains([]string{"", "null", `""`, "false"}, string(a[name]))
}

func (r Request) inOverview() bool { return r.Tool == overviewTool && !r.Arguments.has("check_only") }

func (r Request) continuesOverview() bool {
	return r.inOverview() && slices.ContainsFunc([]string{cursor, confirmation, attestation}, r.Arguments.has)
}

// read sends a call that changes nothing.
func (s *server) read(ctx context.Context, request Request) (*mcp.CallToolResult, error) {
	if request.continuesOverview() && !s.opened.Load() {
		// A process that missed the opening would call an aligned index dirty. The cursor and
		// the proofs carry the hash of what the agent read, so aoci still refuses a changed index.
		opening := Request{Tool: overviewTool, Arguments: maps.Clone(request.Arguments)}
		delete(opening.Arguments, cursor)
		delete(opening.Arguments, confirmation)
		delete(opening.Arguments, attestation)
		if _, err := s.read(ctx, opening); err != nil {
			return nil, err
		}
	}
	result, err := s.call(ctx, request)
	if err == nil && !result.IsError && request.inOverview() {
		s.opened.Store(true)
		s.unattested.Store(!request.Arguments.has(attestation))
	}
	return result, err
}

// halfProofs holds, by slug, a proof that waits for the other one.
type halfProofs struct {
	Projects map[string]Arguments `json:"projects"`
}

// joinProofs keeps between processes what aoci keeps in memory: a proof that came alone is sent
// again with the second. Where the data folder cannot be written, the two must come together.
func joinProofs(s *store.Store, request Request) Request {
	confirms, attests := request.Arguments.has(confirmation), request.Arguments.has(attestation)
	if !request.inOverview() || request.Arguments.has(cursor) && !confirms && !attests {
		return request
	}
	slug := request.Project.Slug
	doc := store.NewDoc(s, "overview-proofs.json", func() halfProofs { return halfProofs{Projects: map[string]Arguments{}} })
	_ = doc.Update(func(kept *halfProofs) error {
		earlier := kept.Projects[slug]
		delete(kept.Projects, slug)
		if confirms == attests {
			return nil
		}
		given, other := confirmation, attestation
		if attests {
			given, other = other, given
		}
		request.Arguments = maps.Clone(request.Arguments)
		kept.Projects[slug] = Arguments{given: request.Arguments[given]}
		if earlier.has(other) {
			request.Arguments[other], kept.Projects[slug][other] = earlier[other], earlier[other]
		}
		return nil
	})
	return request
}
