package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/charset"
	"starledger/api/client"
	"starledger/commands/catalogue"
)

// maxBodyBytes is more than the server takes for any command.
const maxBodyBytes = 16 << 20

func newSendCommand() *cobra.Command {
	var key string
	var preview bool
	var list strings.Builder
	for _, command := range catalogue.Commands {
		fmt.Fprintf(&list, "\n  %-18s %s", command.Name, command.Summary)
	}
	cmd := remote(&cobra.Command{
		Use:   "send COMMAND [JSON]",
		Short: "Send any command",
		Long: "Send any command, and print its answer. Without JSON, or with -, the body is read\n" +
			"from standard input.\n\nCommands:" + list.String(),
		Example: `  starledger send grant '{"player": "alice", "stars": 50, "reason": "lost in an outage"}'`,
		Args:    takes(1, 2),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		body, err := readBody(cmd.InOrStdin(), args[1:])
		if err != nil {
			return err
		}
		if preview {
			return printPreview(cmd, c, client.Command{Name: args[0], Body: body})
		}
		key = cmp.Or(key, uuid.NewString())
		answer, err := c.Send(cmd.Context(), client.Command{Name: args[0], Key: key, Body: body}, nil)
		if code := client.Code(err); err != nil && (code == "" || code == "unavailable") {
			cmd.PrintErrf("If the command arrived, it may have been recorded. To send it again safely, add --idempotency-key %s\n",
				shellWord(key))
		}
		if err != nil {
			return err
		}
		if answer.Replayed {
			cmd.PrintErrln("This is the answer to an earlier request with the same key.")
		}
		return printJSON(cmd, answer)
	})
	cmd.Flags().StringVar(&key, "idempotency-key", "", "the command's key (default: a random one)")
	cmd.Flags().BoolVar(&preview, "preview", false, "show what the command would get now, and record nothing")
	return cmd
}

func printPreview(cmd *cobra.Command, c *client.Client, command client.Command) error {
	cmd.PrintErrln("This is a preview: nothing is recorded.")
	answer, err := c.Preview(cmd.Context(), command, nil)
	if err != nil {
		return err
	}
	return printJSON(cmd, answer)
}

func readBody(in io.Reader, args []string) (json.RawMessage, error) {
	if len(args) > 0 && args[0] != "-" {
		in = strings.NewReader(args[0])
	}
	body, err := io.ReadAll(io.LimitReader(charset.NewReader(in, charset.UTF8), maxBodyBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxBodyBytes {
		return nil, fmt.Errorf("the body has more than %d bytes", maxBodyBytes)
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, errors.New(`the body is empty; give it after the command, like '{"player": "alice"}', or on standard input`)
	}
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf(`the body is not JSON (%w); write it in single quotes, like '{"player": "alice"}'`, err)
	}
	return body, nil
}

func newGetCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use:     "get PATH",
		Short:   "Print any read of a realm as JSON",
		Example: "  starledger get players/alice/movements?limit=5\n  starledger get 'players/alice/odds?opponent=1&rank=S&axis=POW'",
		Args:    takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error { return printRead(cmd, c, args[0]) })
}

func printRead(cmd *cobra.Command, c *client.Client, path string) error {
	var answer json.RawMessage
	if err := c.Read(cmd.Context(), path, &answer); err != nil {
		return err
	}
	return printJSON(cmd, answer)
}
