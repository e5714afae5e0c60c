package cli

import (
	"bufio"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
)

// withYes gives --yes to a command that may ask before it acts.
func withYes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("yes", false, "do not ask at a terminal")
	return cmd
}

// confirmed asks a person at a terminal. A script is never asked.
func confirmed(cmd *cobra.Command, question string) bool {
	yes, _ := cmd.Flags().GetBool("yes")
	terminal, isFile := cmd.InOrStdin().(*os.File)
	if yes || !isFile || !isatty.IsTerminal(terminal.Fd()) {
		return true
	}
	cmd.PrintErr(question + " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(terminal).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case said := <-answer:
		return said == "y" || said == "yes"
	case <-cmd.Context().Done():
		return false
	}
}
