package esdblog

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var (
	errPanic = errors.New("the client panicked, perhaps at a message of a newer server")
	// errHungUp says that the server ended a call without a reason that the client passes on.
	errHungUp = errors.New("the server broke off the call")
	// errRefusedMidway says that the server broke off an append, though it takes an empty one.
	errRefusedMidway = errors.New("the server broke off the append, though this user may write")
)

// clientNoise matches what the client and gRPC put before the words of an error.
var clientNoise = regexp.MustCompile(`\[Error[\w ]+\] (\(sorry, .*? method\):? ?)?|rpc error: code = \w+ desc = |` +
	`maximum discovery attempt count reached: \d+\. Last Error: `)

// plainError is an error of the client without its codes, which tell an operator nothing.
type plainError struct{ cause error }

func (e plainError) Error() string { return clientNoise.ReplaceAllString(e.cause.Error(), "") }
func (e plainError) Unwrap() error { return e.cause }

// guard turns a panic into an error. The client panics at any message that it
// does not expect.
func guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return call()
}

// hasCode looks through wrapping, which esdb.FromError does not.
func hasCode(err error, code esdb.ErrorCode) bool {
	clientErr, ok := errors.AsType[*esdb.Error](err)
	return ok && clientErr.IsErrorCode(code)
}

// isStreamNotFound tells a missing stream from the gRPC status NotFound, which
// the client gives the same code. That one comes from a follower or a proxy, and
// must never pass for an empty realm.
func isStreamNotFound(err error) bool {
	return hasCode(err, esdb.ErrorCodeResourceNotFound) && status.Code(err) != codes.NotFound
}

// isConnectionFault says whether a client must not be used again after err. It
// goes by gRPC status where it can, since reads and subscriptions fail with raw ones.
func isConnectionFault(err error) bool {
	switch status.Code(err) {
	case codes.Unavailable, codes.NotFound, codes.Internal:
		return true
	}
	return hasCode(err, esdb.ErrorCodeNotLeader) || hasCode(err, esdb.ErrorCodeConnectionClosed) ||
		errors.Is(err, errPanic) || errors.Is(err, errHungUp)
}

// advise names the cause of a fault, and what to do if it lasts. It returns nothing
// if the fault speaks for itself.
func advise(err error) string {
	const raiseLimit = "; set the server's MaxAppendSize to at least 1048576"
	code := status.Code(err)
	text := strings.ToLower(err.Error())
	switch {
	case code == codes.Unauthenticated:
		return "the credentials were refused; correct the user and password in the URL"
	case code == codes.PermissionDenied:
		return "access is denied; put credentials in the URL, whose user may read and write the streams " +
			"realm-* and starledger-*, read their metadata, and delete starledger-keys-*"
	case code == codes.InvalidArgument && strings.Contains(text, "size"):
		return "the append is too large for the server" + raiseLimit
	case errors.Is(err, errRefusedMidway):
		return "the append is probably too large for the server" + raiseLimit
	case code == codes.Aborted:
		return "the server did not confirm the write in time; if this lasts, check its disks and that most of its nodes are running"
	case code == codes.Unimplemented:
		return "the server does not know this call; check that the URL names EventStoreDB or KurrentDB, and its gRPC port"
	case strings.Contains(text, "server version format"):
		return "the client cannot read the server's version, which is probably a prerelease; run a released version"
	case strings.Contains(text, "exception was thrown by handler"):
		return "the call failed inside the server; its own log says why"
	// gRPC passes on what went wrong in a handshake only as text.
	case strings.Contains(text, "x509:"):
		return "the server's certificate is not trusted; set tlsCaFile to the certificate of its CA, " +
			"use a host name that it lists, and check that it has not expired"
	case strings.Contains(text, "remote error: tls:"):
		return "the server refused the TLS handshake; check userCertFile and userKeyFile"
	case strings.Contains(text, "does not look like a tls handshake"):
		return "the server does not use TLS; turn it on there, or add tls=false to the URL"
	case strings.Contains(text, "error reading server preface"):
		return "the server hung up at once; if it is running and uses TLS, remove tls=false from the URL"
	}
	return ""
}
