package gateway

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"aocitray/backend/aoci"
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

// has reports whether an argument was given, and is not empty.
func (a Arguments) has(name string) bool {
	return !slices.Contains([]string{"", "null", `""`, "false"}, string(a[name]))
}

func (r Request) inOverview() bool { return r.Tool == overviewTool && !r.Arguments.has("check_only") }

func (r Request) continuesOverview() bool {
	return r.inOverview() && slices.ContainsFunc([]string{cursor, confirmation, attestation}, r.Arguments.has)
}

// OpensOverview is false for the further chunks and the proofs, which belong to the same reading.
func (r Request) OpensOverview() bool { return r.inOverview() && !r.continuesOverview() }

// read sends a call that changes nothing.
func (s *server) read(ctx context.Context, request Request) (*mcp.CallToolResult, error) {
	if request.continuesOverview() && !s.opened.Load() {
		resumed, err := resumeOverview(ctx, request, s.read)
		if err != nil {
			return nil, err
		}
		request = resumed
	}
	result, err := s.call(ctx, request)
	if err == nil && !result.IsError && request.inOverview() {
		s.opened.Store(true)
		s.unattested.Store(!request.Arguments.has(attestation))
	}
	return result, err
}

type sender func(context.Context, Request) (*mcp.CallToolResult, error)

// resumeOverview repeats, unseen, the part of an overview that a new process has missed, and
// returns the request to send it. A process that missed the opening would call an aligned index
// dirty. The cursor and the proofs carry the hash of what the agent read, so aoci still refuses
// a changed index.
func resumeOverview(ctx context.Context, request Request, send sender) (Request, error) {
	step := Request{Tool: overviewTool, Arguments: maps.Clone(request.Arguments)}
	delete(step.Arguments, cursor)
	delete(step.Arguments, confirmation)
	delete(step.Arguments, attestation)
	result, err := send(ctx, step)

	// From aoci 0.2 on, a cursor is signed for one process. We follow the new process's own
	// cursors to the place where the agent stands, which for a proof is the end.
	var given string
	_ = json.Unmarshal(request.Arguments[cursor], &given)
	for err == nil {
		next := nextCursor(result)
		place, signed := signedPlace(next)
		if !signed {
			break
		}
		encoded, _ := json.Marshal(next)
		if givenPlace, _ := signedPlace(given); place == givenPlace {
			request.Arguments = maps.Clone(request.Arguments)
			request.Arguments[cursor] = encoded
			break
		}
		step.Arguments[cursor] = encoded
		result, err = send(ctx, step)
	}
	return request, err
}

// nextCursor reads the receipt that opens a chunk. It is "" after the last chunk.
func nextCursor(chunk *mcp.CallToolResult) string {
	var receipt struct {
		Next string `json:"next_cursor"`
	}
	_ = json.NewDecoder(strings.NewReader(aoci.Text(chunk))).Decode(&receipt)
	return receipt.Next
}

// signedPlace takes the place out of a cursor of the form "v2:process:place:signature".
// The place is the same in every process for as long as the index is.
func signedPlace(text string) (place string, signed bool) {
	parts := strings.Split(text, ":")
	if len(parts) < 4 || parts[0] != "v2" {
		return "", false
	}
	return strings.Join(parts[2:len(parts)-1], ":"), true
}

// halfProofs holds a proof that waits for the other one, by the project's slug or the worktree's path.
type halfProofs struct {
	Projects map[string]Arguments `json:"projects"`
}

// joinProofs keeps between processes what aoci keeps in memory: a proof that came alone is sent
// again with the second. Where the data folder cannot be written, the two must come together.
func joinProofs(s *store.Store, request Request) Request {
	confirms, attests := request.Arguments.has(confirmation), request.Arguments.has(attestation)
	isFurtherChunk := request.Arguments.has(cursor) && !confirms && !attests
	if !request.inOverview() || isFurtherChunk {
		return request
	}
	reader := request.Project.NameForTools()
	doc := store.NewDoc(s, store.ProofsFile, func() halfProofs { return halfProofs{Projects: map[string]Arguments{}} })
	_ = doc.Update(func(kept *halfProofs) {
		earlier := kept.Projects[reader]
		delete(kept.Projects, reader)
		// An opening starts afresh, and two proofs together lack nothing.
		if confirms == attests {
			return
		}
		given, other := confirmation, attestation
		if attests {
			given, other = other, given
		}
		proofs := Arguments{given: request.Arguments[given]}
		if earlier.has(other) {
			proofs[other] = earlier[other]
		}
		kept.Projects[reader] = proofs
		request.Arguments = maps.Clone(request.Arguments)
		maps.Copy(request.Arguments, proofs)
	})
	return request
}
