package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const bytesPerToken = 3

// cursorPrefix ties the cursors of the newest release to this process.
func cursorPrefix() string {
	if since(secondLine) {
		return fmt.Sprintf("v2:%d:", os.Getpid())
	}
	return ""
}

// overview delivers the whole index in chunks. A cursor names the index it belongs to, so it
// fails after a write.
func overview(s *state, a arguments) (any, error) {
	if strings.HasPrefix(a.Cursor, "v2:") && !strings.HasPrefix(a.Cursor, cursorPrefix()) {
		return nil, errors.New("[bad_args] overview_session_unavailable_restart_required")
	}
	index := s.index()
	chunks := []string{""}
	for line := range strings.Lines("<<<AOCI_OVERVIEW_BODY_BEGIN/v1 scope=all>>>\n" + index + "<<<AOCI_OVERVIEW_BODY_END/v1 scope=all>>>\n") {
		if len(chunks[len(chunks)-1])+len(line) > s.settings.Overview.ChunkTokens*bytesPerToken {
			chunks = append(chunks, "")
		}
		chunks[len(chunks)-1] += line
	}
	identity := s.identity()
	cursor := func(i int) string {
		place := fmt.Sprintf("%s:%d:%d", identity, s.settings.Overview.ChunkTokens, i)
		if cursorPrefix() == "" {
			return place
		}
		signature := digest(cursorPrefix(), place)
		return cursorPrefix() + place + ":" + signature
	}
	for i, chunk := range chunks {
		if a.Cursor != "" && a.Cursor != cursor(i) {
			continue
		}
		last := i == len(chunks)-1
		receipt := object{
			"chunk_index": i + 1, "chunk_count": len(chunks), "chunk_tokens": s.settings.Overview.ChunkTokens,
			"completed": last, "continuation_required": !last, "entry_count": len(s.entries()),
			"index_sha256": identity, "governance_aligned": s.verdict == aligned, "runtime_repository_root": s.root,
		}
		if !last {
			receipt["next_cursor"] = cursor(i + 1)
		}
		return encode(receipt) + "\n<<<AOCI_OVERVIEW_CHUNK_BODY/v1>>>\n" + chunk, nil
	}
	return nil, errors.New("[bad_args] overview_cursor_invalid")
}
