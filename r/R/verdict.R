# A result holds its verdict in these fields. One that midline 0.1 saved has none.
no_verdict <- list(
  trust = NA_character_, stability = NA_real_, reason = NA_character_, advice = NA_character_
)

verdict_fields <- function(verdict) {
  list(
    trust = verdict$trust, stability = nan_to_na(verdict$stability),
    reason = as_utf8(verdict$reason), advice = as_utf8(verdict$advice)
  )
}

has_verdict <- function(result) !is.null(result[["trust"]]) && !is.na(result[["trust"]])
