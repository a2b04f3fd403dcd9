type: Headless # error
