# The manual's targets, for the top Makefile to include.

.PHONY: docs

# The Python reference is read from the source files, so midline need not be built.
docs: tools
	@$(LOCKED) $(MAKE) --silent .venv/.docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

.venv/.docs: docs/requirements.txt | .venv/.tools
	echo "Installing MkDocs"
	$(PIP) --requirement $<
	touch $@
