package cli

import (
	"net/url"

	"github.com/spf13/cobra"

	"starledger/api/client"
	"starledger/projections/playerdata"
)

func newPlayerDataCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use:   "data PLAYER",
		Short: "Print everything that is held about one player, as JSON",
		Long: "Print everything that is held about one player, as JSON, without other players' ids.\n" +
			"Read the reasons that staff wrote before you pass it on: they may name anybody.",
		Example: "  starledger players data alice > alice.json",
		Args:    takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		path := "players/" + url.PathEscape(args[0]) + "/data?limit=1000"
		var all playerdata.PlayerData
		if err := c.Read(cmd.Context(), path, &all); err != nil {
			return err
		}
		for all.NextCursor != nil {
			var page playerdata.PlayerData
			if err := c.Read(cmd.Context(), path+"&cursor="+url.QueryEscape(*all.NextCursor), &page); err != nil {
				return err
			}
			all.Items = append(all.Items, page.Items...)
			all.NextCursor = page.NextCursor
		}
		cmd.PrintErrln("Read the reasons in it before you pass it on: staff may have named anybody there.")
		return printJSON(cmd, all)
	})
}
