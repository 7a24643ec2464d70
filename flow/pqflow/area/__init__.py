"""Area and logic depth, from Yosys's mapping to UltraScale+ cells."""
