package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"starledger/aggregates/kernel/calendar"
	"starledger/cmd/internal/node"
	"starledger/cmd/internal/tuning"
	"starledger/commands"
)

const (
	defaultData   = "starledger-data"
	defaultListen = "127.0.0.1:8080"
	// maxKeyCache is several gigabytes in each busy realm.
	maxKeyCache = 100_000_000

	logUsage   = "an esdb:// or postgres:// `URL` (default: SQLite in the data folder)"
	viewsUsage = "a postgres:// `URL` (default: SQLite in the data folder)"
)

func newServeCommand() *cobra.Command {
	var options node.Options
	var testClock, logLevel, logFormat string
	var proxies, webhookRanges []string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the ledger",
		Long: "Run the ledger.\n\nA first start creates the realm \"main\", and writes root.key and master.key.\n" +
			"Later starts keep the published rules.",
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Logger, err = newLogger(cmd.ErrOrStderr(), logLevel, logFormat); err != nil {
				return err
			}
			if options.KeyCache < 0 || options.KeyCache > maxKeyCache {
				return fmt.Errorf("--key-cache must be from 0 to %d", maxKeyCache)
			}
			if err := settleLimits(&options, proxies); err != nil {
				return err
			}
			if options.Webhooks.Allowed, err = parseRanges("webhook-allow", webhookRanges); err != nil {
				return err
			}
			if testClock != "" {
				start, err := calendar.ParseInstant(testClock)
				if err != nil {
					return fmt.Errorf("--test-clock: %w", err)
				}
				options.TestClock = &start
			}
			options.RulesEncoding = encodingOf(cmd)
			tuning.ForNode(cmd.Context())
			return serve(cmd.Context(), cmd.OutOrStdout(), options)
		},
	}
	flags := cmd.Flags()
	storeFlags(flags, &options)
	flags.StringVar(&options.Listen, "listen", defaultListen, "the `address` to serve on")
	flags.StringVar(&options.Views, "views", "", viewsUsage)
	flags.StringVar(&options.Rules, "rules", "", "the `folder` of the first rule set (default: the sample game)")
	flags.StringVar(&testClock, "test-clock", "", "make a test ledger whose clock stands at this RFC 3339 `time` until it is moved")
	flags.IntVar(&options.KeyCache, "key-cache", commands.DefaultKeyCache, "how many idempotency keys of each realm stay in memory")
	flags.StringVar(&options.Advertise, "advertise", "", "the `URL` at which other nodes reach this one (default: from --listen)")
	flags.StringVar(&options.TLSCert, "tls-cert", "", "serve HTTPS with this PEM certificate `file`")
	flags.StringVar(&options.TLSKey, "tls-key", "", "the certificate's private key `file`")
	flags.StringVar(&options.TLSCA, "tls-ca", "", "a PEM `file` of the authorities that sign other nodes' certificates")
	limitFlags(flags, &options, &proxies)
	flags.StringSliceVar(&webhookRanges, "webhook-allow", nil, "the `addresses` or CIDR ranges that webhooks may reach although not public")
	flags.BoolVar(&options.Webhooks.Redirects, "webhook-redirects", false, "let webhooks follow redirects with the status 307 or 308")
	flags.BoolVar(&options.Webhooks.Off, "no-webhooks", false, "send no webhooks, as on a copy of a real ledger")
	flags.StringVar(&logLevel, "log-level", "info", "debug, info, warn or error; debug logs each request")
	flags.StringVar(&logFormat, "log-format", "text", "text or json")
	return withEncoding(cmd)
}

// storeFlags adds the flags that say where a ledger's history and keys are.
func storeFlags(flags *pflag.FlagSet, options *node.Options) {
	flags.StringVar(&options.Data, "data", defaultData, "this node's own `folder`")
	flags.StringVar(&options.Log, "log", "", logUsage)
	flags.StringVar(&options.Keys, "key-dir", "", "the `folder` of root.key and master.key (default: the data folder)")
}

func newLogger(w io.Writer, level, format string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", level)
	}
	options := &slog.HandlerOptions{Level: least}
	switch format {
	case "text":
		return slog.New(slog.NewTextHandler(w, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(w, options)), nil
	}
	return nil, fmt.Errorf("--log-format must be text or json, not %q", format)
}

func serve(ctx context.Context, out io.Writer, options node.Options) error {
	l, err := node.Start(ctx, options)
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	greet(out, l, options)
	select {
	case <-ctx.Done():
		options.Logger.Info("stopping")
	case err = <-l.Failed:
	}
	return errors.Join(err, l.Close())
}
