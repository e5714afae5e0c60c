package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"starledger/aggregates/access"
	"starledger/api/client"
	"starledger/projections/keys"
)

func newKeysCommand() *cobra.Command {
	list := remote(&cobra.Command{Use: "list", Short: "List the keys, newest first", Args: takes(0, 0)},
		func(cmd *cobra.Command, c *client.Client, _ []string) error {
			all, err := readAll[keys.Key](cmd, c, "keys")
			if err != nil {
				return err
			}
			var out columns
			out.row("ID", "ROLE", "CREATED", "REVOKED", "NAME", "MADE BY", "LAST USED", "LIMITS")
			for _, key := range all {
				out.row(key.ID, key.Role, key.CreatedAt, orDash(key.RevokedAt), key.Name,
					key.CreatedBy, orDash(key.LastUsedAt), describeScope(key.Scope))
			}
			return out.print(cmd)
		})
	return group("keys", "Create, list and revoke a realm's API keys", newCreateKeyCommand(), list, newRevokeKeyCommand())
}

func newCreateKeyCommand() *cobra.Command {
	var order client.KeyOrder
	cmd := remote(&cobra.Command{
		Use:   "create NAME",
		Short: "Create a key, and print it on standard output",
		Args:  takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		order.Name = args[0]
		var created struct {
			client.APIKey
			access.Scope
		}
		if _, err := c.Send(cmd.Context(), client.Command{Name: "create-key", Body: order}, &created); err != nil {
			return err
		}
		cmd.PrintErrf("Created %s with the role %s. Keep the key: no list shows it.\n", created.ID, order.Role)
		if limits := describeScope(created.Scope); limits != "-" {
			cmd.PrintErrf("Its limits: %s.\n", limits)
		}
		return printf(cmd, "%s\n", created.Key)
	})
	flags := cmd.Flags()
	flags.StringVar(&order.Role, "role", "server", "server, support, moderator, designer, auditor or admin")
	flags.StringSliceVar(&order.Permissions, "permissions", nil, "all that the key may do, as `names` with commas between (default: its role's)")
	flags.Var(timeFlag{&order.ExpiresAt}, "expires-at", "when it ends, as 2027-01-31T18:00:00Z")
	flags.StringToInt64Var(&order.DailyCap, "daily-cap", nil, "the most that it moves in a day, as `stars=500,cards=5`")
	flags.StringVar(&order.Server, "server", "", "the `name` of the only game server that a server key may speak for")
	return cmd
}

func newRevokeKeyCommand() *cobra.Command {
	var descendants bool
	cmd := remote(&cobra.Command{Use: "revoke ID", Short: "End a key for good", Args: takes(1, 1)},
		func(cmd *cobra.Command, c *client.Client, args []string) (err error) {
			if strings.HasPrefix(args[0], "sl_") {
				return errors.New("that is a whole key; give its id, which is its part that starts with key-")
			}
			var others []string
			if descendants {
				others, err = c.RevokeKeyAndDescendants(cmd.Context(), args[0])
			} else {
				err = c.RevokeKey(cmd.Context(), args[0])
			}
			if err != nil {
				return err
			}
			return printf(cmd, "Revoked %s.\n", strings.Join(append(args, others...), ", "))
		})
	cmd.Flags().BoolVar(&descendants, "descendants", false, "also end the keys that it made, those that they made, and so on")
	return cmd
}

func describeScope(scope access.Scope) string {
	var parts []string
	if scope.Permissions != nil {
		parts = append(parts, fmt.Sprint("only ", scope.Permissions))
	}
	if scope.Server != "" {
		parts = append(parts, fmt.Sprintf("on %s", scope.Server))
	}
	if scope.DailyCap != nil && len(scope.DailyCap) == 0 {
		parts = append(parts, "nothing a day")
	}
	for asset, most := range scope.DailyCap.All() {
		parts = append(parts, fmt.Sprintf("%d %s a day", most, asset))
	}
	if scope.ExpiresAt != 0 {
		parts = append(parts, fmt.Sprint("until ", scope.ExpiresAt))
	}
	if parts == nil {
		return "-"
	}
	return strings.Join(parts, ", ")
}
