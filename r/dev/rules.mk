# The R package's targets, for the top Makefile to include.

R_LIBRARY := $(CURDIR)/build/r/library
R_CHECK := $(CURDIR)/build/r/check
R_GLUE := $(filter-out %/RcppExports.cpp,$(wildcard r/src/*.cpp))
R_HEADERS = $(shell Rscript -e 'cat(paste("-isystem", c(R.home("include"), \
	system.file("include", package = "Rcpp"))))')
R_ENV := env R_MAKEVARS_USER=$(CURDIR)/r/dev/Makevars R_PROFILE_USER=$(CURDIR)/r/dev/Rprofile \
	MAKEFLAGS=-j$(JOBS)
# The checks that ask CRAN and a time server.
OFFLINE := _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false

.PHONY: r-tools r-generate r-build r-test r-check test-r lint-r

r-tools:
	@.ci/r-packages

r-generate: r-tools
	Rscript -e 'Rcpp::compileAttributes("r"); roxygen2::roxygenise("r")'

r-build: r-tools
	@mkdir -p $(R_LIBRARY)
	cd r && $(R_ENV) flock $(R_LIBRARY) R CMD INSTALL --library=$(R_LIBRARY) .

r-test: r-build
	cd r/tests && R_LIBS=$(R_LIBRARY) Rscript testthat.R

# R CMD check succeeds in spite of notes and warnings, so its verdict is read from the log.
r-check: r-tools
	rm -rf $(R_CHECK) && mkdir -p $(R_CHECK)
	cd $(R_CHECK) && $(R_ENV) R CMD build $(CURDIR)/r
	cd $(R_CHECK) && $(R_ENV) $(OFFLINE) R CMD check --as-cran --no-manual midline_*.tar.gz
	grep -x 'Status: OK' $(R_CHECK)/midline.Rcheck/00check.log

test-r: r-check dev
	R_LIBS=$(R_CHECK)/midline.Rcheck $(BIN)/pytest --quiet r/dev

# lintr looks up the package's own functions in its installed copy.
lint-r: r-build
	R_LIBS=$(R_LIBRARY) Rscript -e 'lints <- lintr::lint_package("r"); print(lints)' \
		-e 'quit(status = length(lints) > 0)'
	$(CLANG_FORMAT) --dry-run --Werror $(R_GLUE) r/src/*.h
	@echo $(R_GLUE) | xargs -n 1 | xargs -P $(JOBS) -I FILE $(CLANG_TIDY) --quiet \
		--header-filter=r/src/ FILE -- -std=c++20 -Icore/include $(R_HEADERS)
