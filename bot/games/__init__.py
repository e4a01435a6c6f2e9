"""Game rules and their solvers: the deal, mulligans and draw spells."""
