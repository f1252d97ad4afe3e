"""The profile for a site of your own."""

BOT_NAME = "linkspider"
SPIDER_MODULES = ["linkspider.spiders"]
COMMANDS_MODULE = "linkspider.crawl.commands"
ADDONS = {"linkspider.crawl.Addon": 0}
