"""From rows as read to kept answers, with a ledger of the rest."""
