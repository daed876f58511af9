package api

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net/http"

	"aocitray/backend/engine"
	"aocitray/backend/fault"
)

const maxBody = 4 << 20

// largeBodies raises the limit for the operations that are handed a file.
var largeBodies = map[string]int64{}

// Inline styles are allowed because Fluent UI writes its own at run time. Scripts are never inline.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

// Server answers the window, or a browser that has the token.
type Server struct {
	Engine *engine.Engine
	// Host is the address that we listen on. Any other name for it is refused.
	Host  string
	Token string
	// Page holds the window's files, which are public.
	Page fs.FS
	// Lifetime ends the tasks that outlive their request.
	Lifetime context.Context
}

// Handler returns the server's routes.
func (s Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/{operation}", s.signedIn(s.call))
	s.routeSignIn(routes)
	routes.Handle("GET /", servePage(s.Page))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		if s.isForeign(r) {
			reply(w, http.StatusForbidden, fault.New("request_foreign"))
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// isForeign finds a request that another web page has sent, by its own name or by ours.
func (s Server) isForeign(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	fromAnotherPage := origin != "" && origin != "http://"+s.Host
	return r.Host != s.Host || fromAnotherPage
}

// signedIn refuses a request that lacks the token.
func (s Server) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given, wanted := r.Header.Get("Authorization"), "Bearer "+s.Token
		if subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) != 1 {
			reply(w, http.StatusUnauthorized, fault.New("signed_out"))
			return
		}
		next(w, r)
	}
}

// call runs one operation. With X-Task, it goes on even if the caller leaves.
func (s Server) call(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("operation")
	operation, known := operations[name]
	if !known {
		reply(w, http.StatusNotFound, fault.Wrap(errors.New(name), "request_invalid"))
		return
	}
	limit := max(maxBody, largeBodies[name])
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if err != nil {
		reply(w, http.StatusRequestEntityTooLarge, fault.New("request_too_large", "megabytes", limit>>20))
		return
	}
	ctx := r.Context()
	task := r.Header.Get("X-Task")
	if task != "" {
		var end func()
		ctx, end = s.Engine.Tasks.Begin(s.Lifetime, task, name)
		defer end()
	}
	response, err := operation.run(ctx, s.Engine, body)
	callerLeft := r.Context().Err() != nil
	if problem := failureIn(response, err); problem != nil && callerLeft && hasNoProject[name] {
		s.Engine.Tasks.KeepFailure(engine.TaskFailure{ID: task, Operation: name, Problem: problem})
	}
	if err != nil {
		problem := fault.From(err)
		slog.Info("operation failed", "operation", name, "code", problem.Code)
		reply(w, http.StatusUnprocessableEntity, problem)
		return
	}
	reply(w, http.StatusOK, response)
}

// hasNoProject marks the long operations whose failure no project's state would show.
var hasNoProject = map[string]bool{"project.add": true, "aoci.install": true}

// failureIn also looks into an answer that reports on several things, of which some may have failed.
func failureIn(response any, err error) *fault.Error {
	if several, ok := response.(interface{ Failure() *fault.Error }); ok && err == nil {
		return several.Failure()
	}
	return fault.From(err)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // Only a caller that has left can fail this.
}
