package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"starledger/aggregates/kernel/calendar"
	"starledger/api/client"
	"starledger/commands/rulefiles"
	"starledger/commands/rulefiles/sample"
	"starledger/projections/rules"
)

func newRulesCommand() *cobra.Command {
	initialize := &cobra.Command{Use: "init DIR", Short: "Write a sample game to a folder, to edit", Args: takes(1, 1)}
	var game string
	gameFlag(initialize, &game)
	initialize.RunE = func(cmd *cobra.Command, args []string) error { return initRules(cmd, game, args[0]) }
	check := &cobra.Command{
		Use:   "check DIR",
		Short: "Check a rule set without a server, and print its digest, totals and warnings",
		Args:  takes(1, 1),
		RunE:  checkRules,
	}
	diff := &cobra.Command{
		Use:   "diff [OLD] NEW",
		Short: "List what differs between two rule sets",
		Long: "List what differs between two rule sets. Each is a folder or a version number.\n" +
			"Without OLD, a folder is compared with the current version, and a version with the one before it.",
		Args: takes(1, 2),
	}
	publish := &cobra.Command{Use: "publish DIR", Short: "Make a rule set the realm's current one", Args: takes(1, 1)}
	show := &cobra.Command{Use: "show [VERSION]", Short: "Print a published version as JSON (default: the current one)", Args: takes(0, 1)}
	return group("rules", "Write, check, publish and compare rule sets",
		initialize,
		withEncoding(check),
		newImpactCommand(),
		withEncoding(publishing(publish, fromFolder)),
		publishing(&cobra.Command{Use: "rollback VERSION", Short: "Publish an older version again", Args: takes(1, 1)}, fromVersion),
		remote(&cobra.Command{Use: "withdraw", Short: "Drop the rule set that is waiting for its time", Args: takes(0, 0)}, withdrawRules),
		remote(show, showRules),
		remote(&cobra.Command{Use: "versions", Short: "List the published versions, newest first", Args: takes(0, 0)}, listRules),
		withEncoding(remote(diff, diffRules)),
	)
}

func gameFlag(cmd *cobra.Command, game *string) {
	cmd.Flags().StringVar(game, "game", sample.LanternTide,
		"the `NAME` of the game: "+sample.LanternTide+" has duels and stars, "+sample.CinderMarket+" its own currencies and exchanges")
}

func initRules(cmd *cobra.Command, game, dir string) error {
	files, err := sample.Game(game)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if _, err := fs.Stat(files, entry.Name()); err == nil {
			return fmt.Errorf("%s already has %s, and nothing was written; choose a new folder", dir, entry.Name())
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	return printf(cmd, "Wrote the sample game to %s. Edit it, then run: starledger rules check %s\n", dir, shellWord(dir))
}

// readRules checks the rule set in a folder, and prints its notices.
func readRules(cmd *cobra.Command, dir string) (rulefiles.Loaded, error) {
	loaded, err := rulefiles.LoadFolder(dir, encodingOf(cmd))
	for _, notice := range loaded.Notices {
		cmd.PrintErrln(notice)
	}
	return loaded, err
}

func checkRules(cmd *cobra.Command, args []string) error {
	loaded, err := readRules(cmd, args[0])
	if err != nil {
		return err
	}
	printWarnings(cmd, loaded.Rules.Warnings(calendar.At(time.Now())))
	return printf(cmd, "digest: %s\n%s", loaded.Rules.Digest(), loaded.Rules.Totals())
}

// readUpload checks a folder's rule set here first, and returns its files.
func readUpload(cmd *cobra.Command, dir string) ([]client.File, error) {
	loaded, err := readRules(cmd, dir)
	return uploadOf(loaded), err
}

func uploadOf(loaded rulefiles.Loaded) []client.File {
	upload := make([]client.File, len(loaded.Files))
	for i, file := range loaded.Files {
		upload[i] = client.File(file)
	}
	return upload
}

func parseVersion(text string) (int, error) {
	version, err := strconv.Atoi(text)
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%q is not a version; they are numbered from 1", text)
	}
	return version, nil
}

// versionPath returns the read of a version, or of the current one for 0.
func versionPath(version int) string {
	if version == 0 {
		return "rules"
	}
	return "rules?version=" + strconv.Itoa(version)
}

func showRules(cmd *cobra.Command, c *client.Client, args []string) (err error) {
	var version int
	if len(args) == 1 {
		version, err = parseVersion(args[0])
		if err != nil {
			return err
		}
	}
	return printRead(cmd, c, versionPath(version))
}

func listRules(cmd *cobra.Command, c *client.Client, _ []string) error {
	versions, err := readAll[rules.Publication](cmd, c, "rules/versions")
	if err != nil {
		return err
	}
	var out columns
	out.row("VERSION", "PUBLISHED", "BY", "CHANGES", "DIGEST")
	waitingRow(cmd, c, &out)
	for _, v := range versions {
		out.row(v.Version, v.PublishedAt, v.PublishedBy, v.ChangeCount, v.Digest)
	}
	return out.print(cmd)
}
