.PHONY: test deploy-staging bug-report

test:
	@python3 -m json.tool src/config.json > /dev/null
	@echo "The settings are valid."

deploy-staging:
	@mkdir -p staging && cp src/* staging/
	@echo "Copied the app to staging."

bug-report:
	@echo "The tests failed on $$(date)." > bug-report.md
	@echo "Wrote bug-report.md."
