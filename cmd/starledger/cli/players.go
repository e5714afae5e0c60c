package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/api/client"
	"starledger/cmd/internal/importer"
	"starledger/cmd/internal/playerfile"
	"starledger/commands/textfile/spelling"
)

// shownFaults is how many faults a terminal gets. A file or a pipe gets them all.
const shownFaults = 100

// playerImport is one run of `starledger players import`.
type playerImport struct {
	options                   playerfile.Options
	zone                      string
	dryRun, skipFaults, print bool

	cmd  *cobra.Command
	name string
	// bar is the last progress bar, or nil.
	bar *progressbar.ProgressBar
}

func newPlayersCommand() *cobra.Command {
	var p playerImport
	cmd := remote(&cobra.Command{
		Use:   "import FILE",
		Short: "Import a game's existing players from CSV or JSON",
		Long: "Import a game's existing players from CSV, JSON Lines or a JSON array; - is standard\ninput. It needs an admin key.\n\n" +
			"The whole file is checked first, and nothing is imported if it has a fault. Running it\nagain doubles nothing.\n\n" +
			"Fields: " + strings.Join(playerfile.Fields(), ", ") + ",\nand the id of each of the game's own currencies",
		Example: "  starledger players import players.csv --dry-run\n" +
			"  starledger players import dump.jsonl --column player=uuid --column stars=wallet.coins",
		Args: takes(1, 1),
	}, func(cmd *cobra.Command, c *client.Client, args []string) error {
		p.cmd = cmd
		p.name = args[0]
		p.options.Encoding = encodingOf(cmd)
		file, err := p.read(c)
		if err != nil {
			return err
		}
		return p.run(c, file)
	})
	flags := cmd.Flags()
	flags.BoolVar(&p.dryRun, "dry-run", false, "check the file against the ledger, and record nothing")
	flags.BoolVar(&p.print, "print", false, "make a dry run, and print each player as read, in JSON Lines")
	flags.BoolVar(&p.skipFaults, "skip-faults", false, "import the sound lines even if others have faults")
	flags.StringToStringVar(&p.options.Columns, "column", nil, "`FIELD=HEADER` reads a field from that column, or from a path such as wallet.coins")
	flags.StringSliceVar(&p.options.Header, "header", nil, "the `names` of the columns, in order, for a table that has no header")
	flags.StringVar((*string)(&p.options.Round), "round", "", "down, up or nearest, for amounts with more decimals than their currency")
	flags.StringSliceVar(&p.options.Ignore, "ignore", nil, "`headers` that are no field, whatever they look like")
	flags.StringVar((*string)(&p.options.DateOrder), "date-order", "", "dmy or mdy, for dates such as 03/04/2024")
	flags.StringVar(&p.zone, "timezone", "", "the IANA `zone` of dates that name none (default: the realm's)")
	flags.Lookup("column").DefValue = ""
	return group("players", "Bring a game's existing players in, or get one player's data", withEncoding(cmd), newPlayerDataCommand())
}

func (p *playerImport) read(c *client.Client) (_ *playerfile.File, err error) {
	in := p.cmd.InOrStdin()
	if p.name != "-" {
		file, err := os.Open(p.name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	var current struct{ Rules ruleset.RuleSet }
	if err := c.Read(p.cmd.Context(), "rules", &current); err != nil {
		return nil, err
	}
	current.Rules.IndexCards()
	p.options.Rules = &current.Rules
	p.options.Zone, err = p.location()
	if err != nil {
		return nil, err
	}
	return playerfile.Read(in, p.options)
}

// location returns the zone of the dates that name none.
func (p *playerImport) location() (*time.Location, error) {
	if p.zone != "" {
		zone, err := calendar.ParseZone(p.zone)
		if err != nil {
			return nil, fmt.Errorf("--timezone: %w", err)
		}
		return zone.Location()
	}
	return p.options.Rules.Timezone.Location()
}

func (p *playerImport) run(c *client.Client, file *playerfile.File) error {
	ctx, dryRun := p.cmd.Context(), p.dryRun || p.print
	p.describe(file)
	job := &importer.Import{Client: c, Progress: p.progress, Faults: file.Faults}
	blocked := func() bool { return file.Unusable || len(job.Faults) > 0 && !p.skipFaults }
	err := job.Check(ctx, file.Players)
	if err == nil && !dryRun && !blocked() {
		err = job.Compare(ctx)
	}
	sending := err == nil && !dryRun && !blocked()
	if sending {
		err = job.Send(ctx)
	}
	if p.bar != nil {
		_ = p.bar.Clear() // An error leaves it unfinished.
	}
	p.listFaults(job.Faults)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	switch {
	case err != nil && sending:
		p.cmd.PrintErrf("Stopped after importing at least %s. Run the same command again to go on: nothing is doubled.\n",
			spelling.Plural(job.Imported.Players, "player"))
		return err
	case err != nil:
		return err
	case p.print:
		err = p.printPlayers(file.Players)
	case blocked():
	case dryRun:
		err = p.summarise("Would import", job.Fresh(), job.Before, "; a dry run does not compare their values")
	default:
		err = p.summarise("Imported", job.Imported, job.Before, ", with the same values")
	}
	switch faults := spelling.Plural(len(job.Faults), "fault"); {
	case err != nil || len(job.Faults) == 0:
		return err
	case sending:
		return fmt.Errorf("%s; mend those lines and run the same command again", faults)
	case file.Unusable || p.skipFaults:
		return fmt.Errorf("%s; nothing was imported", faults)
	default:
		return fmt.Errorf("%s; nothing was imported. Mend the file, or import the rest with --skip-faults", faults)
	}
}

// describe says how the file was understood.
func (p *playerImport) describe(file *playerfile.File) {
	if file.Notice != "" {
		p.cmd.PrintErrln(p.name, file.Notice)
	}
	var sources []string
	for _, source := range file.Sources {
		if spelling.Fold(source.Header) != spelling.Fold(source.Field) {
			source.Field += " from " + spelling.Quote(source.Header)
		}
		sources = append(sources, source.Field)
	}
	for i, names := range [][]string{sources, file.Absent, file.Ignored} {
		if len(names) > 0 {
			p.cmd.PrintErrf("%s: %s\n", []string{"Read", "Not in the file", "Ignored"}[i], strings.Join(names, ", "))
		}
	}
	p.listFaults(file.Remarks)
	for _, rounded := range file.Rounded {
		p.cmd.PrintErrln(rounded)
	}
}

func (p *playerImport) listFaults(faults []playerfile.Fault) {
	playerfile.SortFaults(faults)
	for i, fault := range faults {
		if i == shownFaults && isTerminal(p.cmd.ErrOrStderr()) {
			p.cmd.PrintErrf("… and %d more; add 2>faults.txt to get them all\n", len(faults)-i)
			return
		}
		p.cmd.PrintErrf("%s:%d: %s\n", p.name, fault.Line, withoutControls(fault.Message))
	}
}

func (p *playerImport) printPlayers(players []playerfile.Player) error {
	encoder := json.NewEncoder(p.cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	for i := range players {
		if err := encoder.Encode(&players[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *playerImport) summarise(verb string, t importer.Totals, before int, compared string) error {
	text := fmt.Sprintf("%s %s, with %s and %s (%d free, %d bound).\n",
		verb, spelling.Plural(t.Players, "player"), p.money(t),
		spelling.Plural(t.Free+t.Bound, "card"), t.Free, t.Bound)
	if before > 0 {
		text += fmt.Sprintf("%s had been imported before%s.\n", spelling.Plural(before, "player"), compared)
	}
	return printf(p.cmd, "%s", text)
}

// money lists the totals of the game's currencies, as players see them.
func (p *playerImport) money(t importer.Totals) string {
	var parts []string
	rules := p.options.Rules
	if rules.Stars != nil || len(rules.Currencies) == 0 {
		parts = append(parts, spelling.Plural(t.Stars, "star"))
	}
	for _, currency := range rules.Currencies {
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(currency.Decimals)), nil)
		total := new(big.Rat).SetFrac(cmp.Or(t.Amounts[currency.ID], new(big.Int)), unit)
		parts = append(parts, total.FloatString(currency.Decimals)+" "+string(currency.ID))
	}
	return strings.Join(parts, ", ")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress shows a bar for one step, on a terminal only.
func (p *playerImport) progress(step string, players int) (advance func(int)) {
	out := p.cmd.ErrOrStderr()
	if !isTerminal(out) || players == 0 {
		return func(int) {}
	}
	p.bar = progressbar.NewOptions(players, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(step),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	return func(done int) { _ = p.bar.Add(done) } // A bar that cannot be drawn stops nothing.
}
